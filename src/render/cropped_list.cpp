#include "render/cropped_list.h"

namespace kachel {

void CroppedList::update(const DrawList& list, const SceneState& scene, const Frustum& frustum) {
    const auto is_outside = [&](uint32_t instance) {
        return !frustum.touches(scene.boxes.get(list.items()[instance]));
    };
    // A run only loses its ends: cutting it up would trade vertices for draws.
    const auto crop = [&](Span<const DrawList::Run> runs, std::vector<DrawList::Run>& cropped) {
        cropped.clear();
        cropped.reserve(runs.size());
        for (DrawList::Run run : runs) {
            for (; run.count > 0 && is_outside(run.first); --run.count) ++run.first;
            while (run.count > 1 && is_outside(run.first + run.count - 1)) --run.count;
            if (run.count > 0) cropped.push_back(run);
        }
    };
    crop(list.solid(), solid_);
    crop(list.blended(), blended_);
}

}  // namespace kachel
