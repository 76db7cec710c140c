#include "render/resident_scene.h"

#include <map>

namespace kachel {
namespace {

/// About what a frame can upload without being late.
constexpr size_t kBytesUploadedInAFrame = 512 << 10;

auto key_of(const ResidentScene::Batch& batch) {
    return std::tuple(batch.mesh, batch.material, batch.mirrored, batch.skinned);
}

}  // namespace

Result<void> ResidentScene::update(GpuAssets& assets, const SceneState& scene, ScopeMask scopes, UploadPolicy policy) {
    KACHEL_TRY(assets.collect_streamed());
    if (structure_version_ != scene.structure_version) uploaded_scopes_ = ScopeMask::none();
    if (policy == UploadPolicy::Manual) scopes = ScopeMask::none();
    if (structure_version_ == scene.structure_version && (uploaded_scopes_ & scopes) == scopes && !is_streaming_)
        return {};

    std::optional<size_t> budget;
    if (policy == UploadPolicy::Streamed) budget = kBytesUploadedInAFrame;
    KACHEL_TRY(apply(assets, scene, budget, [&](const SceneState::Item& item, bool is_resident) {
        return is_resident || (item.visible && (item.scopes & scopes).any());
    }));
    if (!is_streaming_) uploaded_scopes_ = uploaded_scopes_ | scopes;
    is_streaming_ |= assets.has_unclaimed_streams();
    return {};
}

Result<void> ResidentScene::set_residency(GpuAssets& assets, const SceneState& scene, const Chosen& chosen,
                                          bool resident) {
    uploaded_scopes_ = ScopeMask::none();
    for (size_t index = 0; !resident && index < std::min(residents_.size(), scene.items.size()); ++index) {
        if (scene.items[index].geometry && chosen(scene.items[index])) residents_[index].awaited.clear();
    }
    return apply(assets, scene, {},
                 [&](const SceneState::Item& item, bool is_resident) { return chosen(item) ? resident : is_resident; });
}

bool ResidentScene::holds(const SceneState& scene, size_t item) const {
    return item < residents_.size() && residents_[item].mesh && residents_[item].serial == scene.items[item].serial;
}

template <class Wanted>
Result<void> ResidentScene::apply(GpuAssets& assets, const SceneState& scene, std::optional<size_t> budget,
                                  Wanted wanted) {
    residents_.resize(scene.items.size());
    batch_of_.resize(scene.items.size(), kNoBatch);
    words_.resize(scene.items.size());
    materials_.resize(scene.materials.size());

    // What goes is held until the end: a new item may want the same mesh, and a batch must not meet a reused address.
    std::vector<Resident> leaving;
    bool batches_hold = true;
    is_streaming_ = false;
    Result<void> result;
    for (size_t index = 0; index < scene.items.size(); ++index) {
        const SceneState::Item& item = scene.items[index];
        const bool is_resident = holds(scene, index);
        const bool is_wanted = item.geometry && wanted(item, is_resident);
        // An item that this display does not want goes on streaming for the one that does.
        const Resident& held = residents_[index];
        const bool is_gone = !item.geometry || held.serial != item.serial;
        if (held.mesh ? !(is_resident && is_wanted) : is_gone && !held.awaited.empty())
            leaving.push_back(std::exchange(residents_[index], {}));
        if (is_wanted && result) result = bring_in(assets, scene, index, budget, leaving);
        batches_hold = batches_hold && is_in_its_batch(index, item);
    }
    if (!batches_hold) rebatch(scene);
    structure_version_ = result ? scene.structure_version : 0;
    return result;
}

/// While it streams, a new item is left out, and one with a new material keeps the old.
Result<void> ResidentScene::bring_in(GpuAssets& assets, const SceneState& scene, size_t index,
                                     std::optional<size_t>& budget, std::vector<Resident>& leaving) {
    const SceneState::Item& item = scene.items[index];
    const SceneState::VersionedMaterial& current = scene.materials[item.material];
    Resident& resident = residents_[index];
    MaterialSlot& slot = materials_[item.material];
    words_[index].back() = item.pose;
    std::shared_ptr<const GpuMaterial> material = slot.version == current.version ? slot.gpu.lock() : nullptr;
    resident.serial = item.serial;
    const GpuAssets::Claims earlier_claims = std::exchange(resident.awaited, {});
    GpuAssets::Claims claims;
    if (budget) {
        const bool mesh_is_ready = resident.mesh || assets.fetch_within(*budget, item.geometry, claims);
        const bool material_is_ready = material || assets.fetch_within(*budget, current.material, claims);
        if (!mesh_is_ready || !material_is_ready) {
            resident.awaited = std::move(claims);
            is_streaming_ = true;
            return {};
        }
    }
    if (!material) {
        KACHEL_ASSIGN(material, assets.material(current.material));
        slot = {current.version, material, pack_constants(current.material)};
    }
    if (!resident.mesh) {
        KACHEL_ASSIGN(resident.mesh, assets.mesh(item.geometry));
    }
    if (resident.material && resident.material != material) leaving.push_back(resident);
    resident.material = std::move(material);
    std::copy(slot.words.begin(), slot.words.end() - 1, words_[index].begin());
    return {};
}

bool ResidentScene::is_in_its_batch(size_t index, const SceneState::Item& item) const {
    const Resident& resident = residents_[index];
    if (batch_of_[index] == kNoBatch) return !resident.mesh;
    return key_of(batches_[batch_of_[index]]) ==
           key_of({resident.mesh.get(), resident.material.get(), item.mirrored, item.skinned});
}

void ResidentScene::rebatch(const SceneState& scene) {
    std::map<decltype(key_of({})), uint32_t> known;
    batches_.clear();
    has_blended_ = false;
    for (size_t index = 0; index < residents_.size(); ++index) {
        const Resident& resident = residents_[index];
        batch_of_[index] = kNoBatch;
        if (!resident.mesh) continue;
        const Batch batch{resident.mesh.get(), resident.material.get(), scene.items[index].mirrored,
                          scene.items[index].skinned};
        const auto [found, is_new] = known.try_emplace(key_of(batch), uint32_t(batches_.size()));
        if (is_new) batches_.push_back(batch);
        batch_of_[index] = found->second;
        has_blended_ |= batch.material->traits.alpha_mode == AlphaMode::Blend;
    }
    ++batches_version_;
}

}  // namespace kachel
