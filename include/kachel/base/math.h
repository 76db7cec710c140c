#pragma once

#include <cstdint>
#include <limits>

#include <glm/common.hpp>
#include <glm/ext/quaternion_float.hpp>
#include <glm/geometric.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

/// Space is glTF's: right-handed, +Y up, metres and radians. Cameras and lights look along their -Z.
namespace kachel {

// Packed types, so that the layout does not depend on the application's GLM configuration.
using Vec2 = glm::vec<2, float, glm::packed_highp>;
using Vec3 = glm::vec<3, float, glm::packed_highp>;
using Vec4 = glm::vec<4, float, glm::packed_highp>;
using Mat4 = glm::mat<4, 4, float, glm::packed_highp>;
using Quat = glm::qua<float, glm::packed_highp>;  ///< Constructed as (w, x, y, z).

inline constexpr float kPi = 3.14159265358979F;
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

constexpr float radians(float degrees) {
    return degrees * (kPi / 180);
}

/// The sRGB transfer function and its inverse, on values from 0 to 1.
float srgb_to_linear(float encoded);
float linear_to_srgb(float linear);

/// The rotation by `angle` about `axis`, counter-clockwise seen from the axis' tip.
Quat rotation_about(Vec3 axis, float angle);

/// Scale, then rotation, then translation.
struct Transform {
    Vec3 position{0};
    Quat rotation{1, 0, 0, 0};
    Vec3 scale{1};

    /// At `eye`, with -Z towards `target` and +Y as near to `up` as can be.
    static Transform look_at(Vec3 eye, Vec3 target, Vec3 up = {0, 1, 0});
    /// The nearest transform to an affine matrix; shear is dropped.
    static Transform from_matrix(const Mat4& matrix);
    Mat4 matrix() const;
};

/// An axis-aligned box; empty until something is added.
struct Bounds {
    Vec3 min{kInfinity};
    Vec3 max{-kInfinity};

    bool empty() const { return !(min.x <= max.x); }
    Vec3 center() const { return (min + max) * 0.5F; }
    Vec3 half_size() const { return (max - min) * 0.5F; }
    /// `index` is from 0 to 7.
    Vec3 corner(int index) const {
        return {index & 1 ? max.x : min.x, index & 2 ? max.y : min.y, index & 4 ? max.z : min.z};
    }
    void add(Vec3 point) { add(Bounds{point, point}); }
    void add(const Bounds& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
    }
    /// The box around this one's transformed corners.
    Bounds transformed(const Mat4& affine) const;
};

}  // namespace kachel
