#pragma once

#include <map>
#include <memory>

#include "render/gpu_assets.h"
#include "render/pipelines.h"
#include "render/resident_scene.h"

namespace kachel {

/// A device, and all that the displays on it share.
class Pool {
public:
    explicit Pool(std::shared_ptr<Device> device)
        : device_(std::move(device)), assets_(*device_), pipelines_(*device_) {}

    Device& device() { return *device_; }
    GpuAssets& assets() { return assets_; }
    Pipelines& pipelines() { return pipelines_; }
    /// Also lets go of whatever belonged to scenes that no longer exist.
    ResidentScene& resident(const std::shared_ptr<const SceneState>& scene);

private:
    std::shared_ptr<Device> device_;
    GpuAssets assets_;
    Pipelines pipelines_;
    std::map<std::weak_ptr<const SceneState>, ResidentScene, std::owner_less<>> scenes_;
};

}  // namespace kachel
