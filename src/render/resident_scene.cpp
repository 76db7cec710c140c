#include "render/resident_scene.h"

#include <map>

namespace kachel {
namespace {

auto key_of(const ResidentScene::Batch& batch) {
    return std::tuple(batch.mesh, batch.material, batch.mirrored, batch.skinned);
}

}  // namespace

Result<std::shared_ptr<const GpuMaterial>> ResidentScene::material_at(GpuAssets& assets, const SceneState& scene,
                                                                      uint32_t index) {
    MaterialSlot& slot = materials_[index];
    const SceneState::VersionedMaterial& current = scene.materials[index];
    if (auto known = slot.gpu.lock(); known && slot.version == current.version) return known;
    KACHEL_ASSIGN(auto material, assets.material(current.material));
    slot = {current.version, material, pack_constants(current.material)};
    return material;
}

bool ResidentScene::is_in_its_batch(size_t index, const SceneState::Item& item) const {
    const Resident& resident = residents_[index];
    if (batch_of_[index] == kNoBatch) return !resident.mesh;
    return key_of(batches_[batch_of_[index]]) ==
           key_of({resident.mesh.get(), resident.material.get(), item.mirrored, item.skinned});
}

Result<void> ResidentScene::update(GpuAssets& assets, const SceneState& scene, ScopeMask scopes) {
    if (structure_version_ != scene.structure_version) uploaded_scopes_ = ScopeMask::none();
    if (structure_version_ == scene.structure_version && (uploaded_scopes_ & scopes) == scopes) return {};
    residents_.resize(scene.items.size());
    batch_of_.resize(scene.items.size(), kNoBatch);
    words_.resize(scene.items.size());
    materials_.resize(scene.materials.size());

    // What goes is held until the end: a new item may want the same mesh, and a batch must not meet a reused address.
    std::vector<Resident> leaving;
    bool batches_hold = true;
    const auto update_item = [&](size_t index) -> Result<void> {
        const SceneState::Item& item = scene.items[index];
        Resident& resident = residents_[index];
        if (resident.mesh && resident.serial != item.serial) leaving.push_back(std::exchange(resident, {}));
        if (!resident.mesh && !(item.geometry && item.visible && (item.scopes & scopes).any())) return {};

        KACHEL_ASSIGN(auto material, material_at(assets, scene, item.material));
        if (!resident.mesh) {
            KACHEL_ASSIGN(resident.mesh, assets.mesh(item.geometry));
            resident.serial = item.serial;
        }
        if (resident.material && resident.material != material) leaving.push_back(resident);
        resident.material = std::move(material);
        words_[index] = materials_[item.material].words;
        words_[index].back() = item.pose;
        return {};
    };
    Result<void> result;
    for (size_t index = 0; index < scene.items.size() && result; ++index) {
        result = update_item(index);
        batches_hold = batches_hold && is_in_its_batch(index, scene.items[index]);
    }
    if (!batches_hold) rebatch(scene);
    if (result) {
        structure_version_ = scene.structure_version;
        uploaded_scopes_ = uploaded_scopes_ | scopes;
    }
    return result;
}

void ResidentScene::rebatch(const SceneState& scene) {
    std::map<decltype(key_of({})), uint32_t> known;
    batches_.clear();
    for (size_t index = 0; index < residents_.size(); ++index) {
        const Resident& resident = residents_[index];
        batch_of_[index] = kNoBatch;
        if (!resident.mesh) continue;
        const Batch batch{resident.mesh.get(), resident.material.get(), scene.items[index].mirrored,
                          scene.items[index].skinned};
        const auto [found, is_new] = known.try_emplace(key_of(batch), uint32_t(batches_.size()));
        if (is_new) batches_.push_back(batch);
        batch_of_[index] = found->second;
    }
    ++batches_version_;
}

}  // namespace kachel
