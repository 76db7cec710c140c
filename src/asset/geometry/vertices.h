#pragma once

#include "kachel/asset/geometry.h"

/// Views of `GeometryData` that hold for every attribute, and with or without indices.
namespace kachel::geometry {

constexpr size_t corners_per_primitive(Topology topology) {
    return topology == Topology::Triangles ? 3 : topology == Topology::Lines ? 2 : 1;
}

inline size_t corner_count(const GeometryData& data) {
    return data.indices.empty() ? data.positions.size() : data.indices.size();
}

inline uint32_t vertex_at(const GeometryData& data, size_t corner) {
    return data.indices.empty() ? uint32_t(corner) : data.indices[corner];
}

/// An array of `GeometryData`, for messages: `name`, `name[set]` or `morph_targets[target].name`.
struct ArrayName {
    const char* name = "";
    std::optional<size_t> set;
    std::optional<size_t> target;
};

/// Calls `visit(array, ArrayName)` for each per-vertex array that is not empty.
template <class Data, class Visit>
void for_each_vertex_array(Data& data, Visit visit) {
    const auto offer = [&](auto& array, const ArrayName& name) {
        if (!array.empty()) visit(array, name);
    };
    offer(data.positions, {"positions"});
    offer(data.normals, {"normals"});
    offer(data.tangents, {"tangents"});
    offer(data.colors, {"colors"});
    for (size_t set = 0; set < data.uvs.size(); ++set) offer(data.uvs[set], {"uvs", set});
    for (size_t set = 0; set < data.joint_sets.size(); ++set) offer(data.joint_sets[set], {"joint_sets", set});
    for (size_t target = 0; target < data.morph_targets.size(); ++target) {
        offer(data.morph_targets[target].positions, {"positions", {}, target});
        offer(data.morph_targets[target].normals, {"normals", {}, target});
        offer(data.morph_targets[target].tangents, {"tangents", {}, target});
    }
}

}  // namespace kachel::geometry
