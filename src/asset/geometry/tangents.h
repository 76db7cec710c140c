#pragma once

#include "kachel/asset/geometry.h"

namespace kachel::geometry {

/// Computes the tangents of M. Mikkelsen, "Simulation of Wrinkled Surfaces Revisited" (2008), in linear time, for
/// triangles with unit normals. A vertex that needs several, as on a mirror seam, is copied.
///
/// The tangent follows increasing u. The bitangent follows *decreasing* v, since in glTF v runs down the image and a
/// normal map's green points up.
void generate_tangents(GeometryData& triangles, int uv_set);

/// Makes every tangent a unit vector that is not parallel to its unit normal, with a w of 1 or -1.
void normalize_tangents(GeometryData& data);

}  // namespace kachel::geometry
