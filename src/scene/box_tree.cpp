#include "scene/box_tree.h"

#include <algorithm>
#include <cmath>

#include "scene/state.h"

namespace kachel {
namespace {

/// Sorting an item costs about as much as testing it against this many views.
constexpr size_t kTestsPerSort = 32;

size_t nodes_above(size_t count) {
    return (count + BoxTree::kFanOut - 1) / BoxTree::kFanOut;
}

float size_of(const Bounds& box) {
    return box.empty() ? 0 : glm::dot(box.max - box.min, Vec3(1));
}

/// Leaves out a NaN.
void stretch(Bounds& around, const Bounds& box) {
    for (int axis = 0; axis < 3; ++axis) {
        around.min[axis] = std::min(around.min[axis], box.min[axis]);
        around.max[axis] = std::max(around.max[axis], box.max[axis]);
    }
}

}  // namespace

void BoxTree::update(const Boxes& boxes, size_t count, Span<const uint32_t> changed) {
    const size_t old_count = order_.size(), old_levels = levels_.size();
    if (count > old_count) grow(count);
    waste_ += stretched_ * kFanOut;
    if (count > 2 * old_count || waste_ > count * kTestsPerSort) {
        sort(boxes);
    } else if (!is_current_ || levels_.size() != old_levels) {
        refit_all(boxes);
    } else {
        refit_above(boxes, changed);
    }
    is_current_ = true;
}

void BoxTree::grow(size_t count) {
    for (auto item = uint32_t(order_.size()); item < count; ++item) {
        order_.push_back(item);
        place_of_.push_back(item);
    }
    sorted_sizes_.resize(nodes_above(count));
    is_stretched_.resize(nodes_above(count));
    for (size_t level = 0; count > 1; ++level) {
        if (level == levels_.size()) levels_.emplace_back();
        levels_[level].resize(count = nodes_above(count));
    }
    centers_.reserve(order_.capacity());
    stale_nodes_.reserve(order_.capacity() / kFanOut);
}

void BoxTree::sort(const Boxes& boxes) {
    centers_.clear();
    for (uint32_t item = 0; item < order_.size(); ++item) {
        const Vec3 center = boxes.get(item).center();
        centers_.push_back({std::isfinite(center.x + center.y + center.z) ? center : Vec3(0), item});
    }
    split(centers_.data(), centers_.data() + centers_.size());
    for (uint32_t place = 0; place < order_.size(); ++place) place_of_[order_[place] = centers_[place].item] = place;

    refit_all(boxes);
    std::transform(levels_[0].begin(), levels_[0].end(), sorted_sizes_.begin(), size_of);
    std::fill(is_stretched_.begin(), is_stretched_.end(), false);
    stretched_ = waste_ = 0;
}

/// Across the longest side, at a power of two, so that no node straddles the cut.
void BoxTree::split(Center* first, Center* last) {
    if (size_t(last - first) <= kFanOut) return;
    Bounds around;
    for (const Center* center = first; center != last; ++center) stretch(around, {center->point, center->point});
    const Vec3 sides = around.max - around.min;
    const int axis = sides.x >= std::max(sides.y, sides.z) ? 0 : sides.y >= sides.z ? 1 : 2;
    size_t half = kFanOut;
    while (2 * half < size_t(last - first)) half *= 2;
    std::nth_element(first, first + half, last,
                     [axis](const Center& a, const Center& b) { return (&a.point.x)[axis] < (&b.point.x)[axis]; });
    split(first, first + half);
    split(first + half, last);
}

void BoxTree::refit(const Boxes& boxes, size_t level, size_t node) {
    Bounds around;
    const size_t end = std::min((node + 1) * kFanOut, level == 0 ? order_.size() : levels_[level - 1].size());
    for (size_t below = node * kFanOut; below < end; ++below)
        stretch(around, level == 0 ? boxes.get(order_[below]) : levels_[level - 1][below]);
    levels_[level][node] = around;
    if (level > 0) return;
    const bool is_stretched = size_of(around) > 2 * sorted_sizes_[node];
    stretched_ = stretched_ + is_stretched - is_stretched_[node];
    is_stretched_[node] = is_stretched;
}

void BoxTree::refit_all(const Boxes& boxes) {
    for (size_t level = 0; level < levels_.size(); ++level) {
        for (size_t node = 0; node < levels_[level].size(); ++node) refit(boxes, level, node);
    }
}

void BoxTree::refit_above(const Boxes& boxes, Span<const uint32_t> changed) {
    stale_nodes_.clear();
    for (const uint32_t item : changed) stale_nodes_.push_back(place_of_[item]);
    std::sort(stale_nodes_.begin(), stale_nodes_.end());
    for (size_t level = 0; level < levels_.size(); ++level) {
        for (uint32_t& node : stale_nodes_) node /= kFanOut;
        stale_nodes_.erase(std::unique(stale_nodes_.begin(), stale_nodes_.end()), stale_nodes_.end());
        for (const uint32_t node : stale_nodes_) refit(boxes, level, node);
    }
}

}  // namespace kachel
