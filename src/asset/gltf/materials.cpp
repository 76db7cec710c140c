#include "asset/gltf/materials.h"

#include <algorithm>
#include <numeric>

namespace kachel::gltf {
namespace {

float unit_factor(Json factor) {
    return std::clamp(factor.number(1), 0.0F, 1.0F);
}

/// Moves the file's high UV sets into slots that the material leaves unused. Returns what fills each slot.
std::array<int, kMaxUvSets> assign_uv_sets(Material& material, Json json) {
    const std::array textures{&material.base_color_texture, &material.metallic_roughness_texture,
                              &material.normal_texture, &material.occlusion_texture, &material.emissive_texture};
    std::array<int, kMaxUvSets> texcoords{};
    std::iota(texcoords.begin(), texcoords.end(), 0);
    std::array<bool, kMaxUvSets> taken{};
    for (const MaterialTexture* texture : textures) {
        if (texture->image && texture->uv_set < kMaxUvSets) taken[texture->uv_set] = true;
    }
    for (MaterialTexture* texture : textures) {
        if (texture->uv_set < kMaxUvSets) continue;
        auto slot = std::find(texcoords.begin(), texcoords.end(), texture->uv_set) - texcoords.begin();
        if (slot == kMaxUvSets) slot = std::find(taken.begin(), taken.end(), false) - taken.begin();
        if (slot == kMaxUvSets) {
            json.fail("uses more than the limit of {} sets of texture coordinates", kMaxUvSets);
            break;
        }
        taken[slot] = true;
        texcoords[slot] = std::exchange(texture->uv_set, int(slot));
    }
    return texcoords;
}

}  // namespace

const MaterialUse& Materials::use(Json index) {
    const Json json = index.element_of(source_.root["materials"]);
    const auto [entry, is_new] = uses_.try_emplace(json ? std::optional(json.index()) : std::nullopt);
    MaterialUse& use = entry->second;
    if (!is_new) return use;

    use.index = uint32_t(materials_.size());
    Material& material = materials_.emplace_back(read(json));
    use.texcoords = assign_uv_sets(material, json);
    if (material.normal_texture.image) use.tangent_uv_set = material.normal_texture.uv_set;
    return use;
}

Material Materials::read(Json json) {
    const Json pbr = json["pbrMetallicRoughness"];
    const Json extensions = json["extensions"];
    Material material;
    material.base_color = glm::clamp(pbr["baseColorFactor"].vector(Vec4(1)), 0.0F, 1.0F);
    material.base_color_texture = textures_.read(pbr["baseColorTexture"]);
    material.metallic = unit_factor(pbr["metallicFactor"]);
    material.roughness = unit_factor(pbr["roughnessFactor"]);
    material.alpha_mode = json["alphaMode"].named<AlphaMode>(
        {{"OPAQUE", AlphaMode::Opaque}, {"MASK", AlphaMode::Mask}, {"BLEND", AlphaMode::Blend}});
    material.alpha_cutoff = std::max(json["alphaCutoff"].number(0.5F), 0.0F);
    material.double_sided = json["doubleSided"].boolean();
    material.unlit = bool(extensions["KHR_materials_unlit"]);
    if (material.unlit) return material;  // The rest is a fallback for viewers without the extension.

    const float strength = extensions["KHR_materials_emissive_strength"]["emissiveStrength"].number(1);
    material.emissive = glm::clamp(json["emissiveFactor"].vector(Vec3(0)), 0.0F, 1.0F) * std::max(strength, 0.0F);
    material.emissive_texture = textures_.read(json["emissiveTexture"]);
    material.metallic_roughness_texture = textures_.read(pbr["metallicRoughnessTexture"]);
    material.normal_texture = textures_.read(json["normalTexture"]);
    material.normal_scale = json["normalTexture"]["scale"].number(1);
    material.occlusion_texture = textures_.read(json["occlusionTexture"]);
    material.occlusion_strength = unit_factor(json["occlusionTexture"]["strength"]);
    return material;
}

}  // namespace kachel::gltf
