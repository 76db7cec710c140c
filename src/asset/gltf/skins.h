#pragma once

#include <map>

#include "asset/gltf/hierarchy.h"
#include "asset/gltf/source.h"
#include "kachel/asset/model.h"

namespace kachel::gltf {

/// Adds each skin to a model, and its joints to the hierarchy, when it is first used.
class Skins {
public:
    Skins(const Source& source, Hierarchy& hierarchy, Model& model)
        : source_(source), hierarchy_(hierarchy), model_(model) {}

    /// Returns the skin's index in the model.
    uint32_t use(Json skin);

private:
    Model::Skin read(Json json);

    const Source& source_;
    Hierarchy& hierarchy_;
    Model& model_;
    std::map<uint32_t, uint32_t> model_indices_;
};

/// Once the geometry exists: checks that each node's skin has the joints that its vertices name, and takes the skin
/// from a node whose vertices name none.
void match_skins_to_geometry(Json root, const Hierarchy& hierarchy, Model& model);

}  // namespace kachel::gltf
