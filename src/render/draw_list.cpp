#include "render/draw_list.h"

#include <algorithm>
#include <numeric>

#include "render/culling.h"

namespace kachel {
namespace {

constexpr int kDepthBins = 256;
// The order of opaque draws only saves shading, so it may lag: by a turn of 10 degrees, or a few moves of each item.
constexpr float kResortBelowCosine = 0.985F;
constexpr size_t kResortAfterMoves = 8;

}  // namespace

void DrawList::Tally::reset(size_t ids) {
    for (const uint32_t id : order) counts[id] = 0;
    order.clear();
    counts.resize(ids);
    order.reserve(counts.capacity());
}

/// Room for every item, so that a camera which comes to see more allocates nothing.
void DrawList::reserve(const SceneState& scene) {
    const size_t room = scene.items.capacity();
    for (auto* list : {&in_view_, &was_in_view_, &solid_items_, &blended_items_, &solid_order_, &blended_order_,
                       &old_blended_order_, &batch_order_, &items_}) {
        list->reserve(room);
    }
    depth_bins_.reserve(room);
    blended_depths_.reserve(room);
    runs_.reserve(room);
}

/// Returns whether they are the same as before.
bool DrawList::find_items_in_view(const SceneState& scene, const View& view, bool culls, bool same_items) {
    const bool saw_all = std::exchange(sees_all_, !culls || encloses(view.frustum, scene.bounds));
    if (sees_all_ && saw_all && same_items) return true;
    was_in_view_.swap(in_view_);
    if (sees_all_) {
        in_view_.resize(scene.items.size());
        std::iota(in_view_.begin(), in_view_.end(), 0U);
    } else {
        cull(scene, view.frustum, in_view_);
    }
    return same_items && in_view_ == was_in_view_;
}

void DrawList::classify(const SceneState& scene, const ResidentScene& resident, ScopeMask scopes) {
    solid_items_.clear();
    blended_items_.clear();
    missing_ = 0;
    const SceneState::Item* const items = scene.items.data();
    const uint32_t* const batch_of = resident.batch_of().data();
    for (const uint32_t index : in_view_) {
        const SceneState::Item& item = items[index];
        if (!item.geometry || !item.visible || !(item.scopes & scopes).any()) continue;
        if (batch_of[index] == ResidentScene::kNoBatch) {
            ++missing_;
            continue;
        }
        const bool blends = resident.batches()[batch_of[index]].alpha_mode == AlphaMode::Blend;
        (blends ? blended_items_ : solid_items_).push_back(index);
    }
}

void DrawList::sort_blended(const SceneState& scene, Vec3 forward) {
    blended_depths_.clear();
    for (const uint32_t item : blended_items_) {
        const float depth = glm::dot(scene.boxes.get(item).center(), forward);
        if (!std::isnan(depth)) blended_depths_.emplace_back(-depth, item);
    }
    std::sort(blended_depths_.begin(), blended_depths_.end());
    blended_order_.clear();
    for (const auto& [depth, item] : blended_depths_) blended_order_.push_back(item);
}

/// A counting sort by each box's farthest depth, which puts floors and walls after what stands before them.
void DrawList::sort_solid(const SceneState& scene, Vec3 forward, bool by_depth) {
    const float reach = glm::dot(scene.bounds.half_size(), glm::abs(forward));
    if (!by_depth || !(reach > 0)) {
        solid_order_ = solid_items_;
        return;
    }
    const size_t count = solid_items_.size();
    depth_bins_.resize(count);
    solid_order_.resize(count);
    const uint32_t* const __restrict items = solid_items_.data();
    uint8_t* const __restrict bins = depth_bins_.data();
    const Vec3 axis = forward * (kDepthBins / (2 * reach));
    const float offset = float(kDepthBins) / 2 - glm::dot(scene.bounds.center(), axis);
    const auto [x, y, z] = farthest_corners(scene.boxes, forward);
    for (size_t i = 0; i < count; ++i) {
        const float depth = axis.x * x[items[i]] + axis.y * y[items[i]] + axis.z * z[items[i]] + offset;
        // In this form a NaN, from an empty box, becomes 0.
        bins[i] = uint8_t(int(std::min(std::max(0.0F, depth), kDepthBins - 1.0F)));
    }

    std::array<uint32_t, kDepthBins + 1> starts{};
    for (size_t i = 0; i < count; ++i) ++starts[bins[i] + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    uint32_t* const order = solid_order_.data();
    for (size_t i = 0; i < count; ++i) order[starts[bins[i]]++] = items[i];
}

/// Groups go in the order of their nearest members, and so do the batches of a group.
void DrawList::order_batches(const ResidentScene& resident) {
    const uint32_t* const batch_of = resident.batch_of().data();
    batches_.reset(resident.batches().size());
    for (const uint32_t item : solid_order_) batches_.add(batch_of[item]);
    groups_.reset(resident.group_count());
    for (const uint32_t batch : batches_.order) groups_.add(resident.batches()[batch].group);

    uint32_t end = 0;
    for (const uint32_t group : groups_.order) end += std::exchange(groups_.counts[group], end);
    batch_order_.resize(end);
    for (const uint32_t batch : batches_.order) batch_order_[groups_.counts[resident.batches()[batch].group]++] = batch;
}

void DrawList::add_runs(Run run, uint32_t max_run) {
    for (uint32_t done = 0; done < run.count; done += max_run)
        runs_.push_back({run.batch, run.first + done, std::min(max_run, run.count - done)});
}

/// Gives each batch a range of instances.
void DrawList::lay_out(const ResidentScene& resident, uint32_t max_run) {
    const uint32_t* const batch_of = resident.batch_of().data();
    uint32_t* const cursors = batches_.counts.data();
    runs_.clear();
    uint32_t end = 0;
    for (const AlphaMode mode : {AlphaMode::Opaque, AlphaMode::Mask}) {
        for (const uint32_t batch : batch_order_) {
            if (resident.batches()[batch].alpha_mode != mode) continue;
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
    const bool same_items = optimizations.has(Optimization::KeptDrawLists) &&
                            structure_version_ == scene.structure_version &&
                            batches_version_ == resident.batches_version() && scopes_ == view.scopes;
    if (!same_items) reserve(scene);
    const bool same_in_view =
        find_items_in_view(scene, view, optimizations.has(Optimization::FrustumCulling), same_items);
    if (!same_in_view) classify(scene, resident, view.scopes);

    old_blended_order_.swap(blended_order_);
    sort_blended(scene, view.forward);
    const bool order_holds =
        same_in_view && blended_order_ == old_blended_order_ &&
        glm::dot(sorted_along_, view.forward) > kResortBelowCosine &&
        (moves_since_sort_ += instances_.count_moved(scene, items_)) < kResortAfterMoves * items_.size();
    if (!order_holds) {
        sort_solid(scene, view.forward, optimizations.has(Optimization::DepthSorting));
        order_batches(resident);
        lay_out(resident, optimizations.has(Optimization::Instancing) ? capabilities.max_instances_per_draw : 1);
        instances_.forget();
        sorted_along_ = view.forward;
        moves_since_sort_ = 0;
    }
    structure_version_ = scene.structure_version;
    batches_version_ = resident.batches_version();
    scopes_ = view.scopes;
    return instances_.update(device, queue, scene, resident, items_);
}

}  // namespace kachel
