#pragma once

#include <cmath>

#include "kachel/base/math.h"

namespace kachel::geometry {

/// Products of finite floats neither overflow nor vanish in doubles, whatever a model's scale.
using Wide3 = glm::vec<3, double, glm::packed_highp>;

/// The unit vector along `vector`, or zero if it has no direction.
inline Vec3 direction_or_zero(Wide3 vector) {
    const double squared_length = glm::dot(vector, vector);
    return squared_length > 0 ? Vec3(vector * (1 / std::sqrt(squared_length))) : Vec3(0);
}

/// Some unit vector at right angles to the unit vector `normal`.
inline Vec3 any_perpendicular(Vec3 normal) {
    const Vec3 axis = std::abs(normal.x) < 0.9F ? Vec3(1, 0, 0) : Vec3(0, 0, 1);
    return glm::normalize(axis - normal * glm::dot(normal, axis));
}

}  // namespace kachel::geometry
