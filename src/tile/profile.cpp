#include "kachel/tile/profile.h"

#include "base/fail.h"

namespace kachel {
namespace {

using Blit = GpuProfile::Blit;

constexpr GpuProfile kProfiles[] = {
    {"generic", "what vendors' guides tell you to assume", 16, true, Blit::SeparatePass},
    {"panfrost", "Mesa on Arm Mali", 16, true, Blit::SeparatePass},
    {"freedreno", "Mesa on Qualcomm Adreno", 0, true, Blit::SeparatePass},
    {"v3d", "Mesa on the Raspberry Pi 4", 64, false, Blit::SamePass},
};

}  // namespace

Span<const GpuProfile> gpu_profiles() {
    return kProfiles;
}

Result<GpuProfile> find_gpu_profile(std::string_view name) {
    std::string known;
    for (const GpuProfile& profile : kProfiles) {
        if (profile.name == name) return profile;
        known += fmt::format("{}{}", known.empty() ? "" : ", ", profile.name);
    }
    return invalid("unknown GPU profile '{}'; the profiles are: {}", name, known);
}

}  // namespace kachel
