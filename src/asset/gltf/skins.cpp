#include "asset/gltf/skins.h"

#include <algorithm>
#include <numeric>

namespace kachel::gltf {

uint32_t Skins::use(Json skin) {
    const auto [entry, is_new] = model_indices_.try_emplace(skin.index(), uint32_t(model_.skins.size()));
    if (is_new) model_.skins.push_back(read(skin));
    return entry->second;
}

Model::Skin Skins::read(Json json) {
    const Json::Children joints = json["joints"].required().elements();
    if (joints.empty() || joints.size() > kMaxJoints) {
        json["joints"].fail("has {} elements, but must have from 1 to the limit of {}", joints.size(), kMaxJoints);
    }
    const AccessorUse matrices = source_.accessors.use(json["inverseBindMatrices"], Shape::Mat4);
    if (matrices && matrices->count < joints.size()) {
        matrices.place.fail("accessor {} has {} matrices, but there are {} joints", matrices->index, matrices->count,
                            joints.size());
    }
    if (!source_.budget.spend(joints.size() * sizeof(Mat4), json)) return {};

    Model::Skin skin;
    const Json nodes = source_.root["nodes"];
    for (const Json index : joints) {
        if (const Json node = index.element_of(nodes)) skin.joints.push_back(hierarchy_.take(node.index()));
    }
    std::vector<uint32_t> one_per_joint(joints.size());
    std::iota(one_per_joint.begin(), one_per_joint.end(), 0);
    if (auto values = matrices.read<Mat4>(one_per_joint)) {
        skin.inverse_bind_matrices = *std::move(values);
    } else {
        json.record(values.error());
    }
    skin.inverse_bind_matrices.resize(joints.size(), Mat4(1));
    return skin;
}

void match_skins_to_geometry(Json root, const Hierarchy& hierarchy, Model& model) {
    for (size_t index = 0; index < model.nodes.size(); ++index) {
        Model::Node& node = model.nodes[index];
        if (!node.skin || !node.mesh) continue;
        size_t needed = 0;
        for (const Model::Primitive& primitive : model.meshes[*node.mesh].primitives) {
            needed = std::max(needed, primitive.geometry->joint_bounds().size());
        }
        const size_t available = model.skins[*node.skin].joints.size();
        if (needed > available) {
            const Json json = root["nodes"].elements()[hierarchy.order()[index]];
            return json["skin"].fail("skins[{}] has {} joints, but meshes[{}] has a vertex that names joint {}",
                                     json["skin"].integer(), available, json["mesh"].integer(), needed - 1);
        }
        if (needed == 0) node.skin.reset();
    }
}

}  // namespace kachel::gltf
