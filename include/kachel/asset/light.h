#pragma once

#include "kachel/base/math.h"

namespace kachel {

/// A light of KHR_lights_punctual. It shines along its node's -Z.
struct Light {
    enum class Type : uint8_t { Directional, Point, Spot };

    Type type = Type::Directional;
    Vec3 color{1};
    float intensity = 1;      ///< Lux if directional, else candela.
    float range = kInfinity;  ///< Where a point or spot light has faded out.
    float inner_cone = 0;     ///< From a spot light's axis to where it starts to fade.
    float outer_cone = kPi / 4;
    bool casts_shadows = true;  ///< Directional and spot lights, on displays with shadows on.
};

}  // namespace kachel
