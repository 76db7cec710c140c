#include "scene/editor.h"

namespace kachel {
namespace {

/// When more items than this change at once, nearly any view has one, and the rest are logged as one change.
constexpr size_t kSingleChangesPerCommit = 1024;

/// `local` turned and scaled as `world` does, but not moved.
Bounds around_origin(const Bounds& local, const Affine& world) {
    Vec4 low(0);
    Vec4 high(0);
    for (int axis = 0; axis < 3; ++axis) {
        const Vec4 column(world.column(axis), 0);
        low += glm::min(column * local.min[axis], column * local.max[axis]);
        high += glm::max(column * local.min[axis], column * local.max[axis]);
    }
    return {Vec3(low), Vec3(high)};
}

}  // namespace

void Scene::Editor::commit() {
    if (!tree.has_changes() && new_items.empty() && changed_materials.empty() && !lighting_changed &&
        !cameras_changed && !weights_changed) {
        return;
    }
    SceneState& scene = *state;
    const std::lock_guard lock(scene.mutex);
    ++scene.version;
    changed_boxes = 0;
    commit_structure();

    tree.update([&](uint32_t index, const NodeTree::Node& node) {
        const Cargo& carried = cargo[index];
        if (carried.has_light || carried.has_camera) {
            lighting_changed |= carried.has_light;
            cameras_changed |= carried.has_camera;
        }
        for (uint32_t item = carried.first_part; item != kNone; item = parts[item].next) {
            if (node.reshaped) commit_reshaped(item, node, carried.scopes);
            const Part& part = parts[item];
            if (part.deformed) {
                // A skin's joints place it, and its node does not.
                if (!scene.items[item].skinned) scene.world[item] = node.world;
                poses.touch(item);
                continue;
            }
            scene.world[item] = node.world;
            const Vec3 position = node.world.column(3);
            commit_box(item, {part.around_origin.min + position, part.around_origin.max + position});
        }
    });
    for (const Poses::Update& update : poses.update(tree, scene)) {
        commit_box(update.item, scene.items[update.item].visible ? update.box : Bounds());
        commit_mirroring(update.item, update.mirrored);
    }
    weights_changed = false;

    if (changed_boxes > 0) {
        const Bounds before = std::exchange(scene.bounds, scene.boxes.around_all());
        if (changed_boxes > kSingleChangesPerCommit) scene.changes.add({scene.version, before, scene.bounds});
        scene.motion_version = scene.version;
    }
    if (std::exchange(lighting_changed, false)) commit_lights();
    if (std::exchange(cameras_changed, false)) commit_cameras();
    for (const std::weak_ptr<Wakeup>& listener : scene.listeners) {
        if (const auto wakeup = listener.lock()) wakeup->signal();
    }
}

void Scene::Editor::commit_structure() {
    SceneState& scene = *state;
    if (new_items.empty() && changed_materials.empty()) return;
    scene.structure_version = scene.version;
    scene.items.resize(parts.size());
    scene.world.resize(parts.size());
    scene.boxes.resize(parts.size());
    scene.changes.reserve(std::min(parts.size(), kSingleChangesPerCommit), scene.version);
    for (auto& [index, item] : new_items) {
        if (scene.items[index].geometry) commit_box(index, {});
        scene.items[index] = std::move(item);
        scene.world[index] = {};
    }
    new_items.clear();

    for (const MaterialId id : changed_materials) {
        if (scene.materials.size() <= id.index) scene.materials.resize(id.index + 1);
        scene.materials[id.index] = {materials.contains(id) ? materials[id].material : Material(), scene.version};
    }
    changed_materials.clear();
}

void Scene::Editor::commit_reshaped(uint32_t item, const NodeTree::Node& node, ScopeMask scopes) {
    SceneState::Item& committed = state->items[item];
    if (committed.visible != node.shown || committed.scopes != scopes) {
        committed.visible = node.shown;
        committed.scopes = scopes;
        state->structure_version = state->version;
    }
    if (parts[item].deformed) return;
    commit_mirroring(item, node.world.mirrors());
    parts[item].around_origin = node.shown ? around_origin(committed.geometry->bounds(), node.world) : Bounds();
}

inline void Scene::Editor::commit_box(uint32_t item, const Bounds& box) {
    SceneState& scene = *state;
    if (++changed_boxes <= kSingleChangesPerCommit) scene.changes.add({scene.version, scene.boxes.get(item), box});
    scene.boxes.set(item, box);
}

void Scene::Editor::commit_mirroring(uint32_t item, bool mirrored) {
    if (std::exchange(state->items[item].mirrored, mirrored) != mirrored) state->structure_version = state->version;
}

void Scene::Editor::commit_lights() {
    SceneState& scene = *state;
    scene.lights.clear();
    for (const auto& [index, light] : lights) {
        const NodeTree::Node& node = tree[index];
        const Vec3 forward = -node.world.column(2);
        const float length = glm::length(forward);
        if (node.shown)
            scene.lights.push_back(
                {light, node.world.column(3), length > 0 ? forward / length : Vec3(0, 0, -1), cargo[index].scopes});
    }
    scene.environment = environment;
    scene.environment_intensity = environment_intensity;
    scene.lighting_version = scene.version;
}

void Scene::Editor::commit_cameras() {
    state->cameras.clear();
    for (const auto& [index, camera] : cameras)
        state->cameras.push_back({tree.id_of(index), camera, tree[index].world, cargo[index].scopes});
}

}  // namespace kachel
