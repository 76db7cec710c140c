#pragma once

#include "kachel/asset/geometry.h"

namespace kachel::geometry {

/// Gives each triangle three vertices of its own with the face's normal, and each morph target the offsets that
/// turn it into the morphed face's normal.
void generate_flat_normals(GeometryData& triangles);

/// Makes every normal a unit vector. One of zero length takes the direction of the faces around it.
void normalize_normals(GeometryData& data);

}  // namespace kachel::geometry
