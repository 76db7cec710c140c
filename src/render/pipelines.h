#pragma once

#include <map>
#include <string>

#include "kachel/gpu/device.h"
#include "render/shaders.h"

namespace kachel {

/// Makes each of a pool's programs and pipelines once.
class Pipelines {
public:
    explicit Pipelines(Device& device) : device_(device) {}

    /// `state.program` is filled in from `shaders`.
    Result<PipelineHandle> get(const ShaderChoice& shaders, PipelineDesc state);

    size_t program_count() const { return variants_.size(); }

private:
    struct Variant {
        Program program;
        std::map<std::vector<uint32_t>, Pipeline> pipelines;
    };

    Device& device_;
    std::map<std::string, Variant> variants_;
};

}  // namespace kachel
