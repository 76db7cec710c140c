#include "scene/editor.h"

namespace kachel {
namespace {

std::shared_ptr<SkinInstance> instantiate(const Model::Skin& skin, const std::vector<NodeId>& nodes) {
    auto instance = std::make_shared<SkinInstance>();
    for (size_t joint = 0; joint < skin.joints.size(); ++joint) {
        instance->joints.push_back(nodes.at(skin.joints[joint]));
        instance->inverse_binds.push_back(Affine::of(skin.inverse_bind_matrices.at(joint)));
    }
    instance->matrices.resize(skin.joints.size());
    return instance;
}

}  // namespace

ModelInstance Scene::add_model(const Model& model, const Transform& transform, NodeId parent) {
    ModelInstance instance{add_node(transform, parent)};
    instance.animations = model.animations;
    for (const Material& material : model.materials) instance.materials.push_back(add_material(material));
    for (const Model::Node& node : model.nodes) {
        const NodeId id = add_node(node.transform, node.parent ? instance.nodes.at(*node.parent) : instance.root);
        if (node.matrix) editor_->tree.set_local(id.index, Transform::from_matrix(*node.matrix), *node.matrix);
        if (node.light) set_light(id, *node.light);
        instance.nodes.push_back(id);
    }
    for (const uint32_t node : model.camera_nodes) {
        set_camera(instance.cameras.emplace_back(instance.nodes.at(node)), model.nodes[node].camera.value());
    }

    std::vector<std::shared_ptr<SkinInstance>> skins;
    skins.reserve(model.skins.size());
    for (const Model::Skin& skin : model.skins) skins.push_back(instantiate(skin, instance.nodes));
    for (size_t index = 0; index < model.nodes.size(); ++index) {
        const Model::Node& node = model.nodes[index];
        if (!node.mesh) continue;
        for (const Model::Primitive& primitive : model.meshes.at(*node.mesh).primitives) {
            editor_->add_part(instance.nodes[index].index, primitive.geometry,
                              instance.materials.at(primitive.material), node.skin ? skins.at(*node.skin) : nullptr);
        }
        set_morph_weights(instance.nodes[index], node.morph_weights);
    }
    for (const MaterialId material : instance.materials) release_material(material);
    return instance;
}

}  // namespace kachel
