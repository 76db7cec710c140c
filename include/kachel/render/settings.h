#pragma once

#include "kachel/base/math.h"

namespace kachel {

enum class ToneMap : uint8_t {
    Neutral,  ///< Khronos PBR Neutral: base colours come out as authored.
    Aces,
    None,  ///< Clamps.
};

enum class Background : uint8_t { Color, Environment, Transparent };

/// How a display draws. With no effect on, a frame is one pass; docs/displays.md says which outputs add a copy.
struct RenderSettings {
    int samples = 4;  ///< 1 or 4. A driver with no multisampling draws with 1.
    ToneMap tone_map = ToneMap::Neutral;
    float exposure = 1;
    Background background = Background::Color;
    Vec3 background_color{0.028F, 0.033F, 0.044F};  ///< Linear, and not tone-mapped.

    bool shadows = false;
    int shadow_map_size = 1024;  ///< For each light.
    bool bloom = false;
    float bloom_strength = 0.35F;  ///< The share of the light above white that spreads.
    bool motion_blur = false;
    float shutter = 0.5F;  ///< The share of the time between two frames that the blur covers.
};

bool operator==(const RenderSettings& a, const RenderSettings& b);

}  // namespace kachel
