#pragma once

#include "gpu/vulkan/records.h"

namespace kachel::vulkan {

/// The driver's compiled pipelines, kept on disk between runs.
class PipelineCache {
public:
    Result<void> open(Context& context);
    /// Writes it out if it has grown. That happens in a frame which has just compiled, as a device may never shut down.
    void save(Context& context);

    /// Vulkan fixes in a pipeline the formats of its pass, and what the step lets it write.
    Result<Owned<VkPipeline>> make(Context& context, const PipelineDesc& desc, const ProgramRecord& program,
                                   const TargetRecord& target, VkRenderPass pass, const PassStep& step);

private:
    Owned<VkPipelineCache> cache_;
    size_t saved_bytes_ = 0;
    bool may_have_grown_ = false;
};

}  // namespace kachel::vulkan
