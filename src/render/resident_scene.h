#pragma once

#include <memory>
#include <vector>

#include "render/gpu_assets.h"
#include "scene/state.h"

namespace kachel {

/// The items of one scene that one pool holds, grouped into batches that can each be one draw.
class ResidentScene {
public:
    static constexpr uint32_t kNoBatch = UINT32_MAX;

    struct Batch {
        const GpuMesh* mesh = nullptr;
        const GpuMaterial* material = nullptr;
        bool mirrored = false;
        bool skinned = false;
    };

    /// Follows the scene's last commit, and uploads the visible items in `scopes` that are still missing.
    Result<void> update(GpuAssets& assets, const SceneState& scene, ScopeMask scopes);

    const std::vector<Batch>& batches() const { return batches_; }
    /// By item; `kNoBatch` for one that is not resident.
    const std::vector<uint32_t>& batch_of() const { return batch_of_; }
    const std::vector<InstanceWords>& words() const { return words_; }
    /// Changes when the batches do.
    uint64_t batches_version() const { return batches_version_; }

private:
    struct Resident {
        uint64_t serial = 0;
        std::shared_ptr<const GpuMesh> mesh;
        std::shared_ptr<const GpuMaterial> material;
    };
    struct MaterialSlot {
        uint64_t version = 0;
        std::weak_ptr<const GpuMaterial> gpu;
        InstanceWords words{};
    };

    Result<std::shared_ptr<const GpuMaterial>> material_at(GpuAssets& assets, const SceneState& scene, uint32_t index);
    bool is_in_its_batch(size_t index, const SceneState::Item& item) const;
    void rebatch(const SceneState& scene);

    std::vector<Resident> residents_;  ///< By item.
    std::vector<MaterialSlot> materials_;
    std::vector<Batch> batches_;
    std::vector<uint32_t> batch_of_;
    std::vector<InstanceWords> words_;
    uint64_t structure_version_ = 0;
    uint64_t batches_version_ = 1;
    ScopeMask uploaded_scopes_ = ScopeMask::none();
};

}  // namespace kachel
