#pragma once

#include <map>

#include "asset/gltf/textures.h"
#include "kachel/asset/geometry.h"

namespace kachel::gltf {

/// What a primitive needs to know about its material.
struct MaterialUse {
    uint32_t index = 0;  ///< In the model.
    /// For each of the geometry's UV sets, the `n` of the `TEXCOORD_n` that fills it.
    std::array<int, kMaxUvSets> texcoords{};
    std::optional<int> tangent_uv_set;
};

/// Adds each material to a model when it is first used.
class Materials {
public:
    Materials(const Source& source, std::vector<Material>& materials)
        : source_(source), textures_(source), materials_(materials) {}

    /// The material that `index` names; glTF's default one if that is absent.
    const MaterialUse& use(Json index);

private:
    Material read(Json json);

    const Source& source_;
    Textures textures_;
    std::vector<Material>& materials_;
    std::map<std::optional<uint32_t>, MaterialUse> uses_;
};

}  // namespace kachel::gltf
