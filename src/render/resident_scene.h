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

    using Chosen = std::function<bool(const SceneState::Item&)>;

    /// Follows the scene's last commit, and treats the missing visible items in `scopes` as `policy` says.
    Result<void> update(GpuAssets& assets, const SceneState& scene, ScopeMask scopes, UploadPolicy policy);
    /// Follows the last commit, and uploads the chosen items or lets them go.
    Result<void> set_residency(GpuAssets& assets, const SceneState& scene, const Chosen& chosen, bool resident);

    bool holds(const SceneState& scene, size_t item) const;
    /// Whether the last update is waiting for uploads.
    bool is_streaming() const { return is_streaming_; }
    bool has_blended() const { return has_blended_; }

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
        GpuAssets::Claims awaited;  ///< While its mesh or material streams.
    };
    struct MaterialSlot {
        uint64_t version = 0;
        std::weak_ptr<const GpuMaterial> gpu;
        InstanceWords words{};
    };

    /// `wanted(item, is_resident)` decides each item. With a `budget`, what is larger than that streams.
    template <class Wanted>
    Result<void> apply(GpuAssets& assets, const SceneState& scene, std::optional<size_t> budget, Wanted wanted);
    Result<void> bring_in(GpuAssets& assets, const SceneState& scene, size_t index, std::optional<size_t>& budget,
                          std::vector<Resident>& leaving);
    bool is_in_its_batch(size_t index, const SceneState::Item& item) const;
    void rebatch(const SceneState& scene);

    std::vector<Resident> residents_;  ///< By item.
    std::vector<MaterialSlot> materials_;
    std::vector<Batch> batches_;
    std::vector<uint32_t> batch_of_;
    std::vector<InstanceWords> words_;
    uint64_t structure_version_ = 0;
    uint64_t batches_version_ = 1;
    bool is_streaming_ = false;
    bool has_blended_ = false;
    ScopeMask uploaded_scopes_ = ScopeMask::none();
};

}  // namespace kachel
