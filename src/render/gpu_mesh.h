#pragma once

#include <memory>
#include <optional>

#include "kachel/asset/geometry.h"
#include "kachel/gpu/device.h"

namespace kachel {

/// Where each attribute lies in a mesh's interleaved stream. Positions have a stream of their own, which is all that a
/// tiler's binning pass and the shadow pass read.
struct MeshLayout {
    using Offset = std::optional<uint8_t>;

    static MeshLayout of(const GeometryData& data);

    Topology topology = Topology::Triangles;
    uint32_t stride = 0;
    Offset normal, tangent, color;
    std::array<Offset, kMaxUvSets> uvs;
    std::array<Offset, kMaxJointSets> joint_sets;  ///< Four joints, then their weights.
    int morph_stride = 0;                          ///< Texels for each vertex and target.
};

struct GpuMesh {
    static Result<GpuMesh> upload(ResourceMaker& maker, const std::shared_ptr<const Geometry>& geometry);
    static size_t bytes_for(const GeometryData& data);

    std::shared_ptr<const Geometry> geometry;
    MeshLayout layout;
    Buffer positions;
    Buffer attributes;
    Buffer indices;
    IndexType index_type = IndexType::Uint16;
    uint32_t count = 0;  ///< Of indices, or of vertices if there are none.
    Texture morphs;
};

/// The smallest pose or morph texture that holds this many texels.
Size data_texture_size(size_t texels);

}  // namespace kachel
