#pragma once

#include "kachel/asset/geometry.h"

namespace kachel::geometry {

/// For each vertex, the first one with the same position, normal and coordinates in `uv_set`.
std::vector<uint32_t> find_first_equal_vertices(const GeometryData& data, int uv_set);

}  // namespace kachel::geometry
