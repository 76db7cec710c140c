#include "kachel/asset/geometry.h"

#include <algorithm>

#include "asset/geometry/normals.h"
#include "asset/geometry/tangents.h"
#include "asset/geometry/validate.h"
#include "asset/geometry/vertices.h"
#include "base/fail.h"

namespace kachel {
namespace {

void drop_partial_primitive(GeometryData& data) {
    size_t corners = geometry::corner_count(data);
    corners -= corners % geometry::corners_per_primitive(data.topology);
    if (data.indices.empty()) {
        geometry::for_each_vertex_array(data, [&](auto& array, const geometry::ArrayName&) { array.resize(corners); });
    } else {
        data.indices.resize(corners);
    }
}

/// Tangents mean nothing without their normals, nor offsets without the attribute that they move.
void drop_orphaned_directions(GeometryData& data) {
    if (data.normals.empty()) data.tangents = std::vector<Vec4>();
    for (MorphTarget& target : data.morph_targets) {
        if (data.normals.empty()) target.normals = std::vector<Vec3>();
        if (data.tangents.empty()) target.tangents = std::vector<Vec3>();
    }
}

void normalize_weights(std::array<std::vector<JointWeights>, kMaxJointSets>& sets) {
    for (size_t vertex = 0; vertex < sets[0].size(); ++vertex) {
        double sum = 0;
        for (const auto& set : sets) {
            for (int i = 0; i < 4 && !set.empty(); ++i) sum += std::max(set[vertex].weights[i], 0.0F);
        }
        for (auto& set : sets) {
            for (int i = 0; i < 4 && !set.empty(); ++i) {
                float& weight = set[vertex].weights[i];
                weight = weight > 0 ? float(weight / sum) : 0;
                // Exporters leave anything in unused slots, and a shader reads the matrix whatever its weight.
                if (weight == 0) set[vertex].joints[i] = 0;
            }
        }
        // With no weight at all, the vertex would collapse into the origin.
        if (sum == 0) sets[0][vertex].weights.x = 1;
    }
}

Bounds bounds_of(const std::vector<Vec3>& points) {
    Bounds bounds;
    for (const Vec3& point : points) bounds.add(point);
    return bounds;
}

std::vector<Bounds> bounds_of_joints(const GeometryData& data) {
    std::vector<Bounds> bounds;
    for (const auto& set : data.joint_sets) {
        for (size_t vertex = 0; vertex < set.size(); ++vertex) {
            for (int i = 0; i < 4; ++i) {
                if (set[vertex].weights[i] == 0) continue;
                const size_t joint = set[vertex].joints[i];
                if (joint >= bounds.size()) bounds.resize(joint + 1);
                bounds[joint].add(data.positions[vertex]);
            }
        }
    }
    return bounds;
}

}  // namespace

Result<std::shared_ptr<const Geometry>> Geometry::create(GeometryData data, std::optional<int> tangent_uv_set) {
    if (tangent_uv_set && (*tangent_uv_set < 0 || *tangent_uv_set >= kMaxUvSets)) {
        return invalid("the UV set for tangents is {}; it must be from 0 to {}", *tangent_uv_set, kMaxUvSets - 1);
    }
    KACHEL_TRY(geometry::validate(data));
    drop_partial_primitive(data);
    drop_orphaned_directions(data);
    normalize_weights(data.joint_sets);
    geometry::normalize_normals(data);
    geometry::normalize_tangents(data);
    if (data.topology == Topology::Triangles) {
        if (data.normals.empty()) geometry::generate_flat_normals(data);
        if (tangent_uv_set && data.tangents.empty() && !data.uvs[*tangent_uv_set].empty()) {
            geometry::generate_tangents(data, *tangent_uv_set);
        }
    }
    return std::shared_ptr<const Geometry>(new Geometry(std::move(data)));
}

Geometry::Geometry(GeometryData data)
    : data_(std::move(data)), bounds_(bounds_of(data_.positions)), joint_bounds_(bounds_of_joints(data_)) {
    morph_bounds_.reserve(data_.morph_targets.size());
    for (const MorphTarget& target : data_.morph_targets) {
        morph_bounds_.push_back(target.positions.empty() ? Bounds{Vec3(0), Vec3(0)} : bounds_of(target.positions));
    }
}

}  // namespace kachel
