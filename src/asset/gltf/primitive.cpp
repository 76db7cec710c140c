#include "asset/gltf/primitive.h"

#include <algorithm>
#include <numeric>

#include "asset/gltf/influences.h"

namespace kachel::gltf {
namespace {

Topology topology_of(Mode mode) {
    return mode == Mode::Points ? Topology::Points : mode < Mode::Triangles ? Topology::Lines : Topology::Triangles;
}

bool is_list(Mode mode) {
    return mode == Mode::Points || mode == Mode::Lines || mode == Mode::Triangles;
}

/// A strip, a loop or a fan as a list, with the windings of the specification.
std::vector<uint32_t> unroll(Mode mode, const std::vector<uint32_t>& run, size_t corner_count) {
    std::vector<uint32_t> list;
    list.reserve(corner_count);
    for (size_t i = 0; list.size() < corner_count; ++i) {
        if (mode == Mode::TriangleStrip) {
            list.insert(list.end(), {run[i], run[i + 1 + i % 2], run[i + 2 - i % 2]});
        } else if (mode == Mode::TriangleFan) {
            list.insert(list.end(), {run[i + 1], run[i + 2], run[0]});
        } else {
            list.insert(list.end(), {run[i], run[(i + 1) % run.size()]});
        }
    }
    return list;
}

Result<std::vector<uint32_t>> read_indices(const PrimitiveSource& source) {
    const size_t vertex_count = source.positions->count;
    if (!source.indices) {
        std::vector<uint32_t> in_order(is_list(source.mode) ? 0 : vertex_count);
        std::iota(in_order.begin(), in_order.end(), 0);
        return in_order;
    }
    std::vector<uint32_t> indices = source.indices->read_integers();
    const auto bad = std::find_if(indices.begin(), indices.end(), [&](uint32_t i) { return i >= vertex_count; });
    if (bad == indices.end()) return indices;
    return source.indices.place.error("accessor {} has the index {} in element {}, but there are {} vertices",
                                      source.indices->index, *bad, bad - indices.begin(), vertex_count);
}

/// Some exporters put a whole model's vertices in one accessor, of which each primitive uses a few. Reading them
/// all each time would be quadratic. Returns the vertices in use, and renumbers `indices` to match.
std::vector<uint32_t> select_used_vertices(std::vector<uint32_t>& indices) {
    std::vector<uint32_t> used = indices;
    std::sort(used.begin(), used.end());
    used.erase(std::unique(used.begin(), used.end()), used.end());
    for (uint32_t& index : indices) index = uint32_t(std::lower_bound(used.begin(), used.end(), index) - used.begin());
    return used;
}

Result<void> read_vertices(const PrimitiveSource& source, Selection selection, GeometryData& data) {
    KACHEL_ASSIGN(data.positions, source.positions.read<Vec3>(selection));
    KACHEL_ASSIGN(data.normals, source.normals.read<Vec3>(selection));
    KACHEL_ASSIGN(data.tangents, source.tangents.read<Vec4>(selection));
    KACHEL_ASSIGN(data.colors, source.colors.read(selection, Vec4(1)));
    for (size_t set = 0; set < source.uvs.size(); ++set) {
        KACHEL_ASSIGN(data.uvs[set], source.uvs[set].read<Vec2>(selection));
    }
    KACHEL_ASSIGN(data.joint_sets, read_influences(source.joint_sets, selection));
    for (const PrimitiveSource::Target& from : source.targets) {
        MorphTarget& target = data.morph_targets.emplace_back();
        KACHEL_ASSIGN(target.positions, from.positions.read<Vec3>(selection));
        KACHEL_ASSIGN(target.normals, from.normals.read<Vec3>(selection));
        KACHEL_ASSIGN(target.tangents, from.tangents.read<Vec3>(selection));
    }
    return {};
}

}  // namespace

uint64_t PrimitiveSource::corner_count() const {
    const uint64_t count = indices ? indices->count : positions->count;
    switch (mode) {
        case Mode::Points: return count;
        case Mode::Lines: return count - count % 2;
        case Mode::LineLoop: return count < 2 ? 0 : 2 * count;
        case Mode::LineStrip: return 2 * (count - 1);
        case Mode::Triangles: return count - count % 3;
        case Mode::TriangleStrip:
        case Mode::TriangleFan: return count < 3 ? 0 : 3 * (count - 2);
    }
    return 0;
}

uint64_t PrimitiveSource::decoded_bytes() const {
    const bool has_faces = topology_of(mode) == Topology::Triangles;
    const bool makes_normals = has_faces && !normals;
    const bool makes_tangents = has_faces && tangent_uv_set && (makes_normals || !tangents);

    uint64_t vertex_bytes = sizeof(Vec3) + joint_sets.size() * sizeof(JointWeights);
    if (normals || makes_normals) vertex_bytes += sizeof(Vec3);
    if (tangents || makes_tangents) vertex_bytes += sizeof(Vec4);
    if (colors) vertex_bytes += sizeof(Vec4);
    for (const AccessorUse& set : uvs) vertex_bytes += set ? sizeof(Vec2) : 0;
    for (const Target& target : targets) {
        if (target.positions) vertex_bytes += sizeof(Vec3);
        if (target.normals || (target.positions && makes_normals)) vertex_bytes += sizeof(Vec3);
        if (target.tangents) vertex_bytes += sizeof(Vec3);
    }

    const uint64_t corners = corner_count();
    const uint64_t vertices = makes_normals || makes_tangents ? corners : std::min<uint64_t>(positions->count, corners);
    return vertices * vertex_bytes + corners * sizeof(uint32_t);
}

std::vector<uint32_t> PrimitiveSource::identity() const {
    std::vector<uint32_t> numbers{uint32_t(mode), uint32_t(tangent_uv_set.value_or(kMaxUvSets)),
                                  uint32_t(joint_sets.size())};
    const auto add = [&](const auto&... uses) { (numbers.push_back(uses ? uses->index : UINT32_MAX), ...); };
    add(indices, positions, normals, tangents, colors);
    for (const AccessorUse& set : uvs) add(set);
    for (const JointSet& set : joint_sets) add(set.joints, set.weights);
    for (const Target& target : targets) add(target.positions, target.normals, target.tangents);
    return numbers;
}

Result<std::shared_ptr<const Geometry>> PrimitiveSource::decode() const {
    GeometryData data;
    data.topology = topology_of(mode);
    KACHEL_ASSIGN(data.indices, read_indices(*this));
    std::vector<uint32_t> selection;
    if (indices && indices->count < positions->count) selection = select_used_vertices(data.indices);
    if (!is_list(mode)) data.indices = unroll(mode, data.indices, size_t(corner_count()));
    KACHEL_TRY(read_vertices(*this, selection, data));

    auto geometry = Geometry::create(std::move(data), tangent_uv_set);
    if (!geometry) return place.error("{}", geometry.error().message);
    return geometry;
}

}  // namespace kachel::gltf
