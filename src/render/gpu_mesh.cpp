#include "render/gpu_mesh.h"

#include <algorithm>
#include <climits>
#include <cstring>
#include <numeric>

#include "render/uniforms.h"

namespace kachel {
namespace {

using Shorts = std::array<int16_t, 4>;
using Words = std::array<uint16_t, 4>;

Shorts pack_signed(Vec4 value) {
    const Vec4 scaled = value * 32767.0F + glm::sign(value) * 0.5F;
    return {int16_t(scaled.x), int16_t(scaled.y), int16_t(scaled.z), int16_t(scaled.w)};
}

Words pack_unsigned(Vec4 value) {
    const Vec4 scaled = glm::clamp(value, 0.0F, 1.0F) * 65535.0F + 0.5F;
    return {uint16_t(scaled.x), uint16_t(scaled.y), uint16_t(scaled.z), uint16_t(scaled.w)};
}

/// Joint matrices include the way to the world's origin, so weights that summed to 1.00001 would shift a distant mesh.
void pack_joints(const GeometryData& data, size_t vertex, const MeshLayout& layout, unsigned char* out) {
    std::array<uint16_t, 4 * kMaxJointSets> weights{};
    for (int set = 0; set < kMaxJointSets; ++set) {
        if (layout.joint_sets[set])
            std::memcpy(&weights[4 * set], pack_unsigned(data.joint_sets[set][vertex].weights).data(), sizeof(Words));
    }
    *std::max_element(weights.begin(), weights.end()) +=
        uint16_t(65535 - std::accumulate(weights.begin(), weights.end(), 0));
    for (int set = 0; set < kMaxJointSets; ++set) {
        if (!layout.joint_sets[set]) continue;
        std::memcpy(out + *layout.joint_sets[set], data.joint_sets[set][vertex].joints.data(), sizeof(Words));
        std::memcpy(out + *layout.joint_sets[set] + sizeof(Words), &weights[4 * set], sizeof(Words));
    }
}

Blob pack_attributes(const GeometryData& data) {
    const MeshLayout layout = MeshLayout::of(data);
    std::vector<unsigned char> bytes(data.positions.size() * layout.stride);
    const auto interleave = [&](MeshLayout::Offset offset, const auto& values, auto pack) {
        for (size_t vertex = 0; vertex < values.size(); ++vertex) {
            const auto packed = pack(values[vertex]);
            std::memcpy(&bytes[vertex * layout.stride + *offset], &packed, sizeof packed);
        }
    };
    interleave(layout.normal, data.normals, [](Vec3 normal) { return pack_signed(Vec4(normal, 0)); });
    interleave(layout.tangent, data.tangents, pack_signed);
    interleave(layout.color, data.colors, pack_unsigned);
    for (int set = 0; set < kMaxUvSets; ++set) interleave(layout.uvs[set], data.uvs[set], [](Vec2 uv) { return uv; });
    for (size_t vertex = 0; vertex < data.joint_sets[0].size(); ++vertex)
        pack_joints(data, vertex, layout, &bytes[vertex * layout.stride]);
    return Blob::owning(std::move(bytes));
}

// Index 65535 means "restart" on some drivers.
bool has_short_indices(const GeometryData& data) {
    return data.positions.size() <= UINT16_MAX;
}

size_t morph_texels(const GeometryData& data) {
    return data.positions.size() * data.morph_targets.size() * MeshLayout::of(data).morph_stride;
}

Blob pack_morphs(const GeometryData& data) {
    const size_t stride = MeshLayout::of(data).morph_stride;
    const size_t targets = data.morph_targets.size();
    std::vector<Vec4> texels(data_texture_size(morph_texels(data)).area(), Vec4(0));
    for (size_t target = 0; target < targets; ++target) {
        const MorphTarget& morph = data.morph_targets[target];
        size_t part = 0;
        for (const std::vector<Vec3>* offsets : {&morph.positions, &morph.normals, &morph.tangents}) {
            for (size_t vertex = 0; vertex < offsets->size(); ++vertex) {
                texels[(vertex * targets + target) * stride + part] = Vec4((*offsets)[vertex], 0);
            }
            ++part;
        }
    }
    return Blob::owning(std::move(texels));
}

}  // namespace

Size data_texture_size(size_t texels) {
    const size_t rows = (texels + kDataTextureWidth - 1) / kDataTextureWidth;
    return {int(std::min<size_t>(texels, kDataTextureWidth)), int(std::min<size_t>(rows, INT_MAX))};
}

MeshLayout MeshLayout::of(const GeometryData& data) {
    MeshLayout layout{data.topology};
    const auto place = [&](const auto& values, uint32_t size) {
        return values.empty() ? Offset() : Offset(uint8_t(std::exchange(layout.stride, layout.stride + size)));
    };
    layout.normal = place(data.normals, sizeof(Shorts));
    layout.tangent = place(data.tangents, sizeof(Shorts));
    layout.color = place(data.colors, sizeof(Words));
    for (int set = 0; set < kMaxUvSets; ++set) layout.uvs[set] = place(data.uvs[set], sizeof(Vec2));
    for (int set = 0; set < kMaxJointSets; ++set)
        layout.joint_sets[set] = place(data.joint_sets[set], 2 * sizeof(Words));
    for (const MorphTarget& target : data.morph_targets) {
        layout.morph_stride = std::max(layout.morph_stride, !target.tangents.empty()  ? 3
                                                            : !target.normals.empty() ? 2
                                                                                      : 1);
    }
    return layout;
}

size_t GpuMesh::bytes_for(const GeometryData& data) {
    return data.positions.size() * (sizeof(Vec3) + MeshLayout::of(data).stride) +
           data.indices.size() * (has_short_indices(data) ? 2 : 4) +
           data_texture_size(morph_texels(data)).area() * sizeof(Vec4);
}

Result<GpuMesh> GpuMesh::upload(ResourceMaker& maker, const std::shared_ptr<const Geometry>& geometry) {
    const GeometryData& data = geometry->data();
    GpuMesh mesh{geometry, MeshLayout::of(data)};
    mesh.count = uint32_t(data.indices.empty() ? data.positions.size() : data.indices.size());
    KACHEL_ASSIGN(mesh.positions,
                  maker.create_buffer({BufferUsage::Vertex, 0, "positions"}, Blob{as_bytes(data.positions), geometry}));
    if (mesh.layout.stride > 0) {
        const Source source([geometry] { return pack_attributes(geometry->data()); });
        KACHEL_ASSIGN(mesh.attributes, maker.create_buffer({BufferUsage::Vertex, 0, "attributes"}, source));
    }
    if (!data.indices.empty()) {
        const bool is_short = has_short_indices(data);
        const Source source([geometry, is_short] {
            const std::vector<uint32_t>& wide = geometry->data().indices;
            return is_short ? Blob::owning(std::vector<uint16_t>(wide.begin(), wide.end()))
                            : Blob{as_bytes(wide), geometry};
        });
        mesh.index_type = is_short ? IndexType::Uint16 : IndexType::Uint32;
        KACHEL_ASSIGN(mesh.indices, maker.create_buffer({BufferUsage::Index, 0, "indices"}, source));
    }
    if (mesh.layout.morph_stride > 0) {
        TextureDesc desc{data_texture_size(morph_texels(data)), Format::RGBA32F};
        desc.label = "morph targets";
        KACHEL_ASSIGN(mesh.morphs,
                      maker.create_texture(desc, Source([geometry] { return pack_morphs(geometry->data()); })));
    }
    return mesh;
}

}  // namespace kachel
