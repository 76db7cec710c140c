#pragma once

#include <string_view>

#include "kachel/base/result.h"
#include "kachel/base/span.h"

namespace kachel {

/// The decisions of a family of GPUs and its driver that change what a frame costs.
struct GpuProfile {
    /// What resolving a multisampled target with a blit costs, beyond storing every sample.
    enum class Blit {
        SeparatePass,  ///< Another pass reads the samples back.
        SamePass,      ///< The pass that drew them writes their average too.
    };

    std::string_view name;
    std::string_view summary;
    int tile_side;  ///< A partial pass visits whole tiles of this many pixels. 0: it visits the whole target.
    bool has_tile_msaa;
    Blit blit;
};

/// `generic`, which is the default, then `panfrost`, `freedreno` and `v3d`.
Span<const GpuProfile> gpu_profiles();
Result<GpuProfile> find_gpu_profile(std::string_view name);

}  // namespace kachel
