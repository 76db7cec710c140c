#pragma once

#include "asset/gltf/accessors.h"
#include "kachel/asset/geometry.h"

namespace kachel::gltf {

/// In the order of glTF's numbers.
enum class Mode : uint8_t { Points, Lines, LineLoop, LineStrip, Triangles, TriangleStrip, TriangleFan };

/// Everything that a primitive's geometry is made from. Its attributes are known to have the same count.
struct PrimitiveSource {
    struct JointSet {
        AccessorUse joints;
        AccessorUse weights;
    };

    struct Target {
        AccessorUse positions;
        AccessorUse normals;
        AccessorUse tangents;
    };

    Json place;
    Mode mode;
    AccessorUse indices;
    AccessorUse positions;
    AccessorUse normals;
    AccessorUse tangents;
    AccessorUse colors;
    std::vector<AccessorUse> uvs;  ///< One per UV set of the geometry.
    std::vector<JointSet> joint_sets;
    std::vector<Target> targets;
    std::optional<int> tangent_uv_set;

    /// The length of the index list, once strips, loops and fans are unrolled; 0 if nothing whole is drawn.
    uint64_t corner_count() const;
    /// At least the size of the geometry, however many vertices normals and tangents add to it.
    uint64_t decoded_bytes() const;
    /// Equal for sources that make the same geometry.
    std::vector<uint32_t> identity() const;
    /// Safe to call in parallel.
    Result<std::shared_ptr<const Geometry>> decode() const;
};

}  // namespace kachel::gltf
