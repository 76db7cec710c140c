#include <algorithm>
#include <cmath>

#include "kachel/scene/scene.h"

namespace kachel {

Transform frame_bounds(const Bounds& bounds, float vertical_fov, float aspect) {
    constexpr float kMargin = 1.12F;
    const Vec3 back = glm::normalize(Vec3(0.42F, 0.33F, 1));
    Transform camera = Transform::look_at(back, Vec3(0));
    if (bounds.empty()) return camera;

    // Back away until each corner is inside the view.
    const Mat4 axes = camera.matrix();
    const float slope = std::tan(vertical_fov / 2) / kMargin;
    float distance = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3 offset = bounds.corner(corner) - bounds.center();
        const float across = std::abs(glm::dot(offset, Vec3(axes[0]))) / aspect;
        const float up = std::abs(glm::dot(offset, Vec3(axes[1])));
        distance = std::max(distance, glm::dot(offset, back) * kMargin + std::max(across, up) / slope);
    }
    camera.position = bounds.center() + back * (distance > 0 ? distance : 1);
    return camera;
}

}  // namespace kachel
