#include "render/pool.h"

namespace kachel {

ResidentScene& Pool::resident(const std::shared_ptr<const SceneState>& scene) {
    for (auto entry = scenes_.begin(); entry != scenes_.end();)
        entry = entry->first.expired() ? scenes_.erase(entry) : ++entry;
    return scenes_[scene];
}

}  // namespace kachel
