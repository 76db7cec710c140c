#pragma once

#include <algorithm>
#include <array>

#include "scene/state.h"

namespace kachel {

/// Finds the highest score of a scene's items, and skips the branches of its tree that cannot beat the best so far.
/// `limit(box)` must be at least the `score(item, box)` of any item inside `box`, rounding included: then the result is
/// the same with any tree or none. An item is scored only if the limit of its own box beats the best.
template <class Limit, class Score>
class BoxSearch {
public:
    BoxSearch(const SceneState& scene, Limit limit, Score score) : scene_(scene), limit_(limit), score_(score) {}

    /// `least` if no item scores higher.
    float highest(float least) const {
        if (scene_.tree.is_current()) return highest_below(scene_.tree.levels().size() - 1, 0, least);
        for (size_t item = 0; item < scene_.items.size(); ++item) least = higher_of(item, least);
        return least;
    }

private:
    float higher_of(size_t item, float best) const {
        const Bounds box = scene_.boxes.get(item);
        return limit_(box) > best ? std::max(best, score_(item, box)) : best;
    }

    float highest_below(size_t level, size_t node, float best) const {
        const BoxTree& tree = scene_.tree;
        const size_t first = node * BoxTree::kFanOut;
        const size_t count =
            std::min(BoxTree::kFanOut, (level == 0 ? tree.order().size() : tree.levels()[level - 1].size()) - first);
        if (level == 0) {
            for (size_t i = 0; i < count; ++i) best = higher_of(tree.order()[first + i], best);
            return best;
        }
        std::array<float, BoxTree::kFanOut> limits;
        limits.fill(-kInfinity);
        for (size_t i = 0; i < count; ++i)
            limits[i] = std::max(-kInfinity, limit_(tree.levels()[level - 1][first + i]));
        // The most promising branch goes first, which usually rules out the others.
        for (;;) {
            const auto i = size_t(std::max_element(limits.begin(), limits.end()) - limits.begin());
            if (limits[i] <= best) return best;
            limits[i] = -kInfinity;
            best = highest_below(level - 1, first + i, best);
        }
    }

    const SceneState& scene_;
    Limit limit_;
    Score score_;
};

}  // namespace kachel
