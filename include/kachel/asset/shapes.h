#pragma once

#include <memory>

#include "kachel/asset/geometry.h"

/// Simple shapes about the origin, with normals and one set of texture coordinates: seen from outside, u runs
/// to the right and v down. For a normal map, add tangents with `Geometry::create(shape->data(), 0)`.
namespace kachel {

/// In the XZ plane, facing +Y.
std::shared_ptr<const Geometry> make_plane(Vec2 size);
std::shared_ptr<const Geometry> make_box(Vec3 size);
std::shared_ptr<const Geometry> make_sphere(float radius, int segments = 48, int rings = 24);
/// A ring about the Y axis.
std::shared_ptr<const Geometry> make_torus(float ring_radius, float tube_radius, int segments = 64, int sides = 24);
/// Sweeps a profile of (radius, height) points about the Y axis. A profile that runs upwards faces outwards.
/// Normals are smooth; repeat a point for a sharp edge.
std::shared_ptr<const Geometry> make_lathe(const std::vector<Vec2>& profile, int segments = 64);

}  // namespace kachel
