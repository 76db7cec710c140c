#pragma once

#include <cstdint>
#include <vector>

#include "kachel/base/math.h"
#include "kachel/base/span.h"

namespace kachel {

struct Boxes;

/// Boxes around neighbouring items, and around those boxes, so that neither a small change nor a narrow view visits
/// every item. Node i of a level is around nodes 16 i to 16 i + 15 of the level below, or those places in `order`.
///
/// Items that move or arrive only stretch the boxes. They are sorted anew once that has cost as much as sorting does.
class BoxTree {
public:
    static constexpr size_t kFanOut = 16;

    /// While it is not, loops over all the boxes take its place.
    bool is_current() const { return is_current_; }
    void suspend() { is_current_ = false; }
    /// Call it in each commit that does not suspend it, with the items whose boxes have changed.
    void update(const Boxes& boxes, size_t count, Span<const uint32_t> changed);

    /// From the lowest to the one that has a single node.
    const std::vector<std::vector<Bounds>>& levels() const { return levels_; }
    const std::vector<uint32_t>& order() const { return order_; }
    const Bounds& bounds() const { return levels_.back().front(); }

private:
    struct Center {
        Vec3 point;
        uint32_t item;
    };

    void grow(size_t count);
    void sort(const Boxes& boxes);
    static void split(Center* first, Center* last);
    void refit(const Boxes& boxes, size_t level, size_t node);
    void refit_all(const Boxes& boxes);
    void refit_above(const Boxes& boxes, Span<const uint32_t> changed);

    bool is_current_ = false;
    std::vector<uint32_t> order_;
    std::vector<uint32_t> place_of_;  ///< By item, in `order_`.
    std::vector<std::vector<Bounds>> levels_;

    std::vector<float> sorted_sizes_;  ///< Of the lowest nodes, when they were sorted.
    std::vector<bool> is_stretched_;
    size_t stretched_ = 0;
    size_t waste_ = 0;  ///< Items in stretched nodes, summed over commits.

    std::vector<Center> centers_;
    std::vector<uint32_t> stale_nodes_;
};

}  // namespace kachel
