#pragma once

#include <memory>

#include "kachel/gpu/device.h"
#include "kachel/render/display.h"

namespace kachel {

class Pool;

/// Draws scenes. Its displays share one copy of each mesh, texture and shader, and may outlive it.
class Engine {
public:
    static Result<Engine> create(DeviceOptions options = {});

    /// A display with no window, whose pictures are read back.
    Result<Display> create_display(Size size, const RenderSettings& settings = {});

    Device& device();

private:
    explicit Engine(std::shared_ptr<Pool> pool) : pool_(std::move(pool)) {}

    std::shared_ptr<Pool> pool_;
};

}  // namespace kachel
