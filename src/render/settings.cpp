#include "render/settings.h"

#include <cmath>
#include <tuple>

#include "base/fail.h"

namespace kachel {

bool operator==(const RenderSettings& a, const RenderSettings& b) {
    const auto fields = [](const RenderSettings& s) {
        return std::tie(s.samples, s.tone_map, s.exposure, s.background, s.background_color, s.shadows,
                        s.shadow_map_size, s.bloom, s.bloom_strength, s.motion_blur, s.shutter);
    };
    return fields(a) == fields(b);
}

Result<void> validate(const RenderSettings& settings) {
    constexpr int kSmallestShadowMap = 16;
    if (settings.samples != 1 && settings.samples != 4) return invalid("samples is {}, not 1 or 4", settings.samples);
    if (settings.shadow_map_size < kSmallestShadowMap)
        return invalid("shadow_map_size must be at least {}", kSmallestShadowMap);
    for (const auto& [name, value] :
         {std::pair("exposure", settings.exposure), std::pair("bloom_strength", settings.bloom_strength),
          std::pair("shutter", settings.shutter), std::pair("background_color.r", settings.background_color.r),
          std::pair("background_color.g", settings.background_color.g),
          std::pair("background_color.b", settings.background_color.b)}) {
        if (!std::isfinite(value) || value < 0)
            return invalid("{} is {}; it must be finite and not negative", name, value);
    }
    return {};
}

}  // namespace kachel
