#pragma once

#include "kachel/base/math.h"

namespace kachel {

/// Looks along its node's -Z. The aspect ratio is always that of the view, so that pixels stay square.
struct Camera {
    enum class Projection : uint8_t { Perspective, Orthographic };

    Projection projection = Projection::Perspective;
    float vertical_fov = radians(45);  ///< Perspective only.
    float half_height = 1;             ///< Orthographic only.
    float near_plane = 0;              ///< 0: fitted to the scene.
    float far_plane = kInfinity;       ///< Infinite: fitted to the scene.
};

}  // namespace kachel
