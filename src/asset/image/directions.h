#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include "kachel/base/math.h"
#include "kachel/base/rect.h"

/// Where the texels of cube maps and panoramas look, in the conventions of `Environment` and `Panorama`.
namespace kachel {

inline constexpr int kCubeFaces = 6;

struct CubeTexel {
    int face;
    int x;
    int y;

    size_t index(int size) const { return (size_t(face) * size + y) * size + x; }
};

inline size_t cube_texel_count(int size) {
    return size_t{kCubeFaces} * size * size;
}

/// `s` and `t` run from -1 to 1 across the face.
struct CubePoint {
    int face;
    float s;
    float t;
};

inline CubePoint cube_point(Vec3 d) {
    const Vec3 reach = glm::abs(d);
    if (reach.x >= reach.y && reach.x >= reach.z) return {d.x > 0 ? 0 : 1, -d.z / d.x, -d.y / reach.x};
    if (reach.y >= reach.z) return {d.y > 0 ? 2 : 3, d.x / reach.y, d.z / d.y};
    return {d.z > 0 ? 4 : 5, d.x / d.z, -d.y / reach.z};
}

/// The unit vector through a texel's centre.
inline Vec3 cube_direction(CubeTexel texel, int size) {
    const float s = float(2 * texel.x + 1) / float(size) - 1;
    const float t = float(2 * texel.y + 1) / float(size) - 1;
    const Vec3 on_face[kCubeFaces] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}};
    return glm::normalize(on_face[texel.face]);
}

/// The directions and solid angles of a panorama's pixels, with the trigonometry done once per row and column.
class PanoramaGrid {
public:
    explicit PanoramaGrid(Size size) : headings_(size.width), rows_(size.height) {
        const double column_angle = 2.0 * kPi / size.width;
        const double row_angle = double{kPi} / size.height;
        for (int x = 0; x < size.width; ++x) {
            const double longitude = (x + 0.5) * column_angle - kPi;
            headings_[x] = {std::cos(longitude), std::sin(longitude)};
        }
        for (int y = 0; y < size.height; ++y) {
            const double from_zenith = (y + 0.5) * row_angle;
            const double radius = std::sin(from_zenith);
            rows_[y] = {float(std::cos(from_zenith)), float(radius),
                        float(2 * std::sin(row_angle / 2) * radius * column_angle)};
        }
    }

    Vec3 direction(int x, int y) const {
        const Vec2 across = headings_[x] * rows_[y].radius;
        return {across.x, rows_[y].height, across.y};
    }
    float solid_angle(int y) const { return rows_[y].solid_angle; }

private:
    struct Row {
        float height;
        float radius;
        float solid_angle;
    };

    std::vector<Vec2> headings_;
    std::vector<Row> rows_;
};

}  // namespace kachel
