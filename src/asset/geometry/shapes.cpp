#include "kachel/asset/shapes.h"

#include <cmath>

#include "asset/geometry/direction.h"

namespace kachel {
namespace {

std::shared_ptr<const Geometry> finish(GeometryData data) {
    return Geometry::create(std::move(data)).value();
}

/// Adds a rectangle that shows a whole texture upright. `right` and `up` are unit vectors along axes.
void add_face(GeometryData& data, Vec3 half_size, Vec3 right, Vec3 up) {
    const Vec3 normal = glm::cross(right, up);
    const auto first = uint32_t(data.positions.size());
    for (const Vec2 uv : {Vec2(0, 1), Vec2(1, 1), Vec2(1, 0), Vec2(0, 0)}) {
        data.positions.push_back((normal + right * (2 * uv.x - 1) + up * (1 - 2 * uv.y)) * half_size);
        data.normals.push_back(normal);
        data.uvs[0].push_back(uv);
    }
    for (const uint32_t corner : {0, 1, 2, 0, 2, 3}) data.indices.push_back(first + corner);
}

/// The cosine and sine of `step / steps` of a turn. The last step equals the first exactly, so that seams close.
Vec2 on_circle(int step, int steps) {
    const float angle = 2 * kPi * float(step % steps) / float(steps);
    return {std::cos(angle), std::sin(angle)};
}

/// A circle of a surface of revolution, in (radius, height).
struct Ring {
    Vec2 point;
    Vec2 normal;
    float v = 0;
};

/// u runs to the right seen from outside, from a seam at -Z: the middle of the texture faces +Z.
std::shared_ptr<const Geometry> revolve(const std::vector<Ring>& rings, int segments) {
    KACHEL_ASSERT(segments >= 3, "a round shape needs at least 3 segments");
    GeometryData data;
    for (const Ring& ring : rings) {
        for (int segment = 0; segment <= segments; ++segment) {
            const Vec2 turn = on_circle(segment, segments);
            const auto turned = [&](Vec2 flat) { return Vec3(-turn.y * flat.x, flat.y, -turn.x * flat.x); };
            data.positions.push_back(turned(ring.point));
            data.normals.push_back(turned(ring.normal));
            data.uvs[0].emplace_back(float(segment) / float(segments), ring.v);
        }
    }
    const auto row = uint32_t(segments + 1);
    for (uint32_t ring = 0; ring + 1 < rings.size(); ++ring) {
        if (rings[ring].point == rings[ring + 1].point) continue;
        for (uint32_t below = ring * row; below < ring * row + row - 1; ++below) {
            const uint32_t above = below + row;
            // On the axis, one triangle of each pair has no area.
            if (rings[ring].point.x != 0) data.indices.insert(data.indices.end(), {below, below + 1, above + 1});
            if (rings[ring + 1].point.x != 0) data.indices.insert(data.indices.end(), {below, above + 1, above});
        }
    }
    // A shape of no size has no triangles, and no indices would mean all vertices in order.
    if (data.indices.empty()) data.indices = {0, 0, 0};
    return finish(std::move(data));
}

/// To the right of the way from `from` to `to`; zero if they are the same point.
Vec2 edge_normal(Vec2 from, Vec2 to) {
    return Vec2(geometry::direction_or_zero({to.y - from.y, from.x - to.x, 0}));
}

}  // namespace

std::shared_ptr<const Geometry> make_plane(Vec2 size) {
    GeometryData data;
    add_face(data, Vec3(size.x, 0, size.y) * 0.5F, {1, 0, 0}, {0, 0, -1});
    return finish(std::move(data));
}

std::shared_ptr<const Geometry> make_box(Vec3 size) {
    GeometryData data;
    for (const Vec3 right : {Vec3(1, 0, 0), Vec3(0, 0, -1), Vec3(-1, 0, 0), Vec3(0, 0, 1)}) {
        add_face(data, size * 0.5F, right, {0, 1, 0});
    }
    for (const Vec3 up : {Vec3(0, 0, -1), Vec3(0, 0, 1)}) add_face(data, size * 0.5F, {1, 0, 0}, up);
    return finish(std::move(data));
}

std::shared_ptr<const Geometry> make_sphere(float radius, int segments, int rings) {
    KACHEL_ASSERT(rings >= 2, "a sphere needs at least 2 rings");
    std::vector<Ring> profile;
    for (int ring = 0; ring <= rings; ++ring) {
        const Vec2 turn = on_circle(ring, 2 * rings);
        const Vec2 normal = ring == rings ? Vec2(0, 1) : Vec2(turn.y, -turn.x);  // In floats, sin(pi) is not 0.
        profile.push_back({normal * radius, normal, 1 - float(ring) / float(rings)});
    }
    return revolve(profile, segments);
}

std::shared_ptr<const Geometry> make_torus(float ring_radius, float tube_radius, int segments, int sides) {
    KACHEL_ASSERT(sides >= 3, "a torus needs at least 3 sides");
    std::vector<Ring> profile;
    for (int side = 0; side <= sides; ++side) {
        const Vec2 normal = -on_circle(side, sides);  // The seam is on the inside.
        profile.push_back({Vec2(ring_radius, 0) + normal * tube_radius, normal, 1 - float(side) / float(sides)});
    }
    return revolve(profile, segments);
}

std::shared_ptr<const Geometry> make_lathe(const std::vector<Vec2>& profile, int segments) {
    KACHEL_ASSERT(profile.size() >= 2, "a profile needs at least 2 points");
    std::vector<Ring> rings;
    float length = 0;
    for (size_t i = 0; i < profile.size(); ++i) {
        const Vec2 before = profile[i == 0 ? i : i - 1];
        const Vec2 after = profile[i + 1 == profile.size() ? i : i + 1];
        length += glm::distance(before, profile[i]);
        rings.push_back({profile[i], edge_normal(before, profile[i]) + edge_normal(profile[i], after), length});
    }
    for (Ring& ring : rings) ring.v = length > 0 ? 1 - ring.v / length : 0;
    return revolve(rings, segments);
}

}  // namespace kachel
