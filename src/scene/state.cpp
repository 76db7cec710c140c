#include "scene/state.h"

namespace kachel {
namespace {

// Arrays are padded to this many floats, so that a reduction can keep one running value in each vector lane.
constexpr size_t kLanes = 16;

template <class Better>
float best_of(const std::vector<float>& values, float worst, Better better) {
    std::array<float, kLanes> lanes;
    lanes.fill(worst);
    for (const float* block = values.data(); block != values.data() + values.size(); block += kLanes) {
        for (size_t lane = 0; lane < kLanes; ++lane)
            lanes[lane] = better(lanes[lane], block[lane]) ? lanes[lane] : block[lane];
    }
    return *std::min_element(lanes.begin(), lanes.end(), better);
}

}  // namespace

void SceneState::add_listener(const std::shared_ptr<Wakeup>& listener) const {
    const auto is_needless = [&](const std::weak_ptr<Wakeup>& other) {
        return other.expired() || other.lock() == listener;
    };
    listeners.erase(std::remove_if(listeners.begin(), listeners.end(), is_needless), listeners.end());
    listeners.push_back(listener);
}

void Boxes::resize(size_t count) {
    const size_t padded = (count + kLanes - 1) / kLanes * kLanes;
    for (auto& values : min) values.resize(padded, kInfinity);
    for (auto& values : max) values.resize(padded, -kInfinity);
}

Bounds Boxes::around_all() const {
    Bounds bounds;
    for (int axis = 0; axis < 3; ++axis) {
        bounds.min[axis] = best_of(min[axis], kInfinity, std::less<>());
        bounds.max[axis] = best_of(max[axis], -kInfinity, std::greater<>());
    }
    return bounds;
}

void ChangeLog::reserve(size_t items, uint64_t version) {
    if (ring_.size() > 2 * items) return;
    size_t size = 256;
    while (size <= 2 * items) size *= 2;
    ring_.assign(size, {});
    mask_ = size - 1;
    forgotten_ = version;
}

}  // namespace kachel
