#pragma once

#include <cmath>

#include "kachel/base/math.h"

namespace kachel {

/// The top three rows of an affine matrix: what the vertex shader takes for each instance and joint.
struct Affine {
    static Affine of(const Mat4& m) {
        return {{{m[0].x, m[1].x, m[2].x, m[3].x}, {m[0].y, m[1].y, m[2].y, m[3].y}, {m[0].z, m[1].z, m[2].z, m[3].z}}};
    }

    Mat4 matrix() const { return {Vec4(column(0), 0), Vec4(column(1), 0), Vec4(column(2), 0), Vec4(column(3), 1)}; }
    Vec3 column(int index) const { return {rows[0][index], rows[1][index], rows[2][index]}; }
    /// Whether it turns front faces into back faces.
    bool mirrors() const { return glm::dot(glm::cross(Vec3(rows[0]), Vec3(rows[1])), Vec3(rows[2])) < 0; }

    friend Affine operator*(const Affine& a, const Affine& b) {
        const auto row = [&](Vec4 r) {
            return b.rows[0] * r.x + b.rows[1] * r.y + b.rows[2] * r.z + Vec4(0, 0, 0, r.w);
        };
        return {{row(a.rows[0]), row(a.rows[1]), row(a.rows[2])}};
    }

    Vec4 rows[3] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
};

}  // namespace kachel
