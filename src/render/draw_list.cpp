#include "render/draw_list.h"

#include <algorithm>
#include <numeric>

namespace kachel {
namespace {

constexpr uint8_t kSolid = 1;
constexpr uint8_t kBlended = 2;
constexpr int kDepthBins = 256;
// The order of opaque draws only saves shading, so it may lag: by a turn of 10 degrees, or a few frames of motion.
constexpr float kResortBelowCosine = 0.985F;
constexpr int kResortAfterMoves = 8;

/// The coordinates of each box's corner that lies farthest along `direction`.
std::array<const float*, 3> farthest_corners(const Boxes& boxes, Vec3 direction) {
    const auto pick = [&](int axis) { return (direction[axis] >= 0 ? boxes.max : boxes.min)[axis].data(); };
    return {pick(0), pick(1), pick(2)};
}

}  // namespace

void DrawList::find_candidates(const SceneState& scene, const ResidentScene& resident, ScopeMask scopes) {
    candidates_.assign(scene.items.size(), 0);
    blended_candidates_.clear();
    missing_ = 0;
    for (uint32_t index = 0; index < scene.items.size(); ++index) {
        const SceneState::Item& item = scene.items[index];
        const uint32_t batch = resident.batch_of()[index];
        if (!item.geometry || !item.visible || !(item.scopes & scopes).any()) continue;
        if (batch == ResidentScene::kNoBatch) {
            ++missing_;
            continue;
        }
        const bool blends = resident.batches()[batch].material->traits.alpha_mode == AlphaMode::Blend;
        candidates_[index] = blends ? kBlended : kSolid;
        if (blends) blended_candidates_.push_back(index);
    }
    // Room for all of them, so that a camera which comes to see more allocates nothing.
    const size_t blended = blended_candidates_.size();
    for (auto* list : {&solid_order_, &items_}) list->reserve(candidates_.size());
    for (auto* list : {&blended_order_, &old_blended_order_}) list->reserve(blended);
    for (auto* list : {&visible_, &was_visible_}) list->reserve(candidates_.size());
    blended_depths_.reserve(blended);
    batch_order_.reserve(resident.batches().size());
    runs_.reserve(resident.batches().size() + blended);
}

void DrawList::cull(const SceneState& scene, const Frustum& frustum) {
    uint8_t* const __restrict visible = visible_.data();
    const size_t count = visible_.size();
    for (const Vec4 plane : frustum.planes) {
        const Vec3 normal(plane);
        const float nearest =
            glm::dot(normal, scene.bounds.center()) - glm::dot(glm::abs(normal), scene.bounds.half_size());
        if (nearest + plane.w >= 0) continue;  // The whole scene is inside this plane.
        const auto [x, y, z] = farthest_corners(scene.boxes, normal);
        for (size_t i = 0; i < count; ++i)
            visible[i] &= normal.x * x[i] + normal.y * y[i] + normal.z * z[i] >= -plane.w ? 0xFF : 0;
    }
}

void DrawList::sort_blended(const SceneState& scene, Vec3 forward) {
    blended_depths_.clear();
    for (const uint32_t item : blended_candidates_) {
        const float depth = glm::dot(scene.boxes.get(item).center(), forward);
        if (visible_[item] != 0 && !std::isnan(depth)) blended_depths_.emplace_back(-depth, item);
    }
    std::sort(blended_depths_.begin(), blended_depths_.end());
    blended_order_.clear();
    for (const auto& [depth, item] : blended_depths_) blended_order_.push_back(item);
}

/// A counting sort by each box's farthest depth, which puts floors and walls after what stands before them.
void DrawList::sort_solid(const SceneState& scene, Vec3 forward, bool by_depth) {
    const size_t count = visible_.size();
    depth_bins_.assign(count, 0);
    const float reach = glm::dot(scene.bounds.half_size(), glm::abs(forward));
    if (by_depth && reach > 0) {
        const Vec3 axis = forward * (kDepthBins / (2 * reach));
        const float offset = float(kDepthBins) / 2 - glm::dot(scene.bounds.center(), axis);
        const auto [x, y, z] = farthest_corners(scene.boxes, forward);
        uint8_t* const __restrict bins = depth_bins_.data();
        for (size_t i = 0; i < count; ++i) {
            const float depth = axis.x * x[i] + axis.y * y[i] + axis.z * z[i] + offset;
            // In this form a NaN, from an empty box, becomes 0.
            bins[i] = uint8_t(int(std::min(std::max(0.0F, depth), kDepthBins - 1.0F)));
        }
    }

    const uint8_t* const visible = visible_.data();
    const uint8_t* const bins = depth_bins_.data();
    std::array<uint32_t, kDepthBins + 1> starts{};
    for (size_t i = 0; i < count; ++i) starts[bins[i] + 1] += visible[i] & kSolid;
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    solid_order_.resize(starts.back());
    uint32_t* const order = solid_order_.data();
    for (size_t i = 0; i < count; ++i) {
        if (visible[i] == kSolid) order[starts[bins[i]]++] = uint32_t(i);
    }
}

void DrawList::add_runs(Run run, uint32_t max_run) {
    for (uint32_t done = 0; done < run.count; done += max_run)
        runs_.push_back({run.batch, run.first + done, std::min(max_run, run.count - done)});
}

/// Gives each batch a range of instances, in the order of the batches' nearest members.
void DrawList::lay_out(const ResidentScene& resident, uint32_t max_run) {
    const uint32_t* const batch_of = resident.batch_of().data();
    batch_cursors_.assign(resident.batches().size(), 0);
    batch_order_.clear();
    uint32_t* const cursors = batch_cursors_.data();
    for (const uint32_t item : solid_order_) {
        if (cursors[batch_of[item]]++ == 0) batch_order_.push_back(batch_of[item]);
    }

    runs_.clear();
    uint32_t end = 0;
    for (const AlphaMode mode : {AlphaMode::Opaque, AlphaMode::Mask}) {
        for (const uint32_t batch : batch_order_) {
            if (resident.batches()[batch].material->traits.alpha_mode != mode) continue;
            add_runs({batch, end, cursors[batch]}, max_run);
            end += std::exchange(cursors[batch], end);
        }
    }
    solid_runs_ = runs_.size();
    items_.resize(end + blended_order_.size());
    uint32_t* const items = items_.data();
    for (const uint32_t item : solid_order_) items[cursors[batch_of[item]]++] = item;

    for (const uint32_t item : blended_order_) {
        const bool extends =
            runs_.size() > solid_runs_ && runs_.back().batch == batch_of[item] && runs_.back().count < max_run;
        if (!extends) runs_.push_back({batch_of[item], end, 0});
        ++runs_.back().count;
        items[end++] = item;
    }
}

Result<void> DrawList::update(Device& device, Queue& queue, const SceneState& scene, const ResidentScene& resident,
                              const View& view) {
    const Capabilities& capabilities = device.capabilities();
    const Optimizations optimizations = capabilities.optimizations;
    const bool same_items = structure_version_ == scene.structure_version &&
                            batches_version_ == resident.batches_version() && scopes_ == view.scopes;
    if (!same_items) find_candidates(scene, resident, view.scopes);

    was_visible_.swap(visible_);
    visible_ = candidates_;
    if (optimizations.has(Optimization::FrustumCulling)) cull(scene, view.frustum);
    old_blended_order_.swap(blended_order_);
    sort_blended(scene, view.forward);
    const bool moved = motion_version_ != scene.motion_version;
    const bool order_holds = optimizations.has(Optimization::KeptDrawLists) && same_items && visible_ == was_visible_ &&
                             blended_order_ == old_blended_order_ &&
                             glm::dot(sorted_along_, view.forward) > kResortBelowCosine &&
                             (!moved || ++moves_since_sort_ < kResortAfterMoves);
    if (order_holds && !moved) return {};
    if (!order_holds) {
        sort_solid(scene, view.forward, optimizations.has(Optimization::DepthSorting));
        lay_out(resident, optimizations.has(Optimization::Instancing) ? capabilities.max_instances_per_draw : 1);
        sorted_along_ = view.forward;
        moves_since_sort_ = 0;
    }

    batches_version_ = 0;  // Until the buffer is whole.
    if (!items_.empty()) {
        if (!instances_) {
            KACHEL_ASSIGN(instances_,
                          device.create_buffer({BufferUsage::Vertex, items_.size() * sizeof(Instance), "instances"}));
        }
        auto* out = static_cast<Instance*>(queue.map_replacing(instances_, items_.size() * sizeof(Instance)));
        if (!out) return {};  // The queue has the error.
        const Affine* const world = scene.world.data();
        const InstanceWords* const words = resident.words().data();
        for (const uint32_t item : items_) {
            out->world = world[item];
            out++->words = words[item];
        }
        queue.unmap(instances_);
    }
    structure_version_ = scene.structure_version;
    batches_version_ = resident.batches_version();
    motion_version_ = scene.motion_version;
    scopes_ = view.scopes;
    return {};
}

}  // namespace kachel
