#include "kachel/base/math.h"

#include <cmath>

#include <glm/gtc/quaternion.hpp>

namespace kachel {

float srgb_to_linear(float encoded) {
    return encoded <= 0.04045F ? encoded / 12.92F : std::pow((encoded + 0.055F) / 1.055F, 2.4F);
}

float linear_to_srgb(float linear) {
    return linear <= 0.0031308F ? linear * 12.92F : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
}

Quat rotation_about(Vec3 axis, float angle) {
    return glm::angleAxis(angle, glm::normalize(axis));
}

Transform Transform::look_at(Vec3 eye, Vec3 target, Vec3 up) {
    if (eye == target) return {eye};
    // In doubles, because the squared length of a tiny or huge offset does not fit a float.
    const Vec3 forward(glm::normalize(glm::dvec3(target) - glm::dvec3(eye)));
    up = glm::normalize(up);
    if (glm::length(glm::cross(forward, up)) < 1e-6F) {
        up = std::abs(forward.z) < 0.9F ? Vec3(0, 0, forward.y < 0 ? -1 : 1) : Vec3(0, 1, 0);
    }
    const Vec3 right = glm::normalize(glm::cross(forward, up));
    return {eye, glm::quat_cast(glm::mat3(right, glm::cross(right, forward), -forward))};
}

Transform Transform::from_matrix(const Mat4& matrix) {
    glm::mat3 axes(matrix);
    Vec3 scale(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
    if (scale.x == 0 || scale.y == 0 || scale.z == 0) return {Vec3(matrix[3]), Quat(1, 0, 0, 0), scale};
    for (int i = 0; i < 3; ++i) axes[i] /= scale[i];
    if (glm::determinant(axes) < 0) {
        axes[0] = -axes[0];
        scale.x = -scale.x;
    }
    return {Vec3(matrix[3]), glm::normalize(glm::quat_cast(axes)), scale};
}

Mat4 Transform::matrix() const {
    const glm::mat3 axes = glm::mat3_cast(rotation);
    return {Vec4(axes[0] * scale.x, 0), Vec4(axes[1] * scale.y, 0), Vec4(axes[2] * scale.z, 0), Vec4(position, 1)};
}

Bounds Bounds::transformed(const Mat4& affine) const {
    if (empty()) return {};
    const Vec3 middle(affine * Vec4(center(), 1));
    const Vec3 half = half_size();
    const Vec3 reach(glm::abs(affine[0]) * half.x + glm::abs(affine[1]) * half.y + glm::abs(affine[2]) * half.z);
    return {middle - reach, middle + reach};
}

}  // namespace kachel
