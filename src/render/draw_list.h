#pragma once

#include <vector>

#include "render/resident_scene.h"
#include "render/view.h"

namespace kachel {

/// What one view draws, in order, with its instances in a buffer. It is kept for as long as it holds.
class DrawList {
public:
    /// Consecutive instances of one batch.
    struct Run {
        uint32_t batch = 0;
        uint32_t first = 0;
        uint32_t count = 0;
    };

    /// Call it inside a frame, before the passes.
    Result<void> update(Device& device, Queue& queue, const SceneState& scene, const ResidentScene& resident,
                        const View& view);

    /// Opaque runs front to back, then masked ones.
    Span<const Run> solid() const { return Span<const Run>(runs_).subspan(0, solid_runs_); }
    /// Back to front.
    Span<const Run> blended() const { return Span<const Run>(runs_).subspan(solid_runs_, runs_.size() - solid_runs_); }
    BufferHandle instances() const { return instances_; }
    /// The item behind each instance.
    const std::vector<uint32_t>& items() const { return items_; }

    /// How many visible items in the view's scopes are not resident.
    size_t missing() const { return missing_; }
    /// For when the buffer has lost its contents.
    void forget() { batches_version_ = 0; }

private:
    void find_candidates(const SceneState& scene, const ResidentScene& resident, ScopeMask scopes);
    void cull(const SceneState& scene, const Frustum& frustum);
    void sort_blended(const SceneState& scene, Vec3 forward);
    void sort_solid(const SceneState& scene, Vec3 forward, bool by_depth);
    void lay_out(const ResidentScene& resident, uint32_t max_run);
    void add_runs(Run run, uint32_t max_run);

    // What the list was made from.
    uint64_t structure_version_ = 0;
    uint64_t batches_version_ = 0;
    uint64_t motion_version_ = 0;
    ScopeMask scopes_ = ScopeMask::none();
    Vec3 sorted_along_{0};
    int moves_since_sort_ = 0;
    size_t missing_ = 0;

    std::vector<uint8_t> candidates_;  ///< By item: 0, `kSolid` or `kBlended`.
    std::vector<uint32_t> blended_candidates_;
    std::vector<uint8_t> visible_, was_visible_;
    std::vector<uint8_t> depth_bins_;
    std::vector<std::pair<float, uint32_t>> blended_depths_;
    std::vector<uint32_t> solid_order_, blended_order_, old_blended_order_;
    std::vector<uint32_t> batch_order_, batch_cursors_;

    std::vector<Run> runs_;
    size_t solid_runs_ = 0;
    std::vector<uint32_t> items_;
    Buffer instances_;
};

}  // namespace kachel
