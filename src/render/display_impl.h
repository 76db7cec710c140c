#pragma once

#include <memory>
#include <optional>

#include "kachel/gpu/readback.h"
#include "kachel/render/display.h"
#include "render/renderer.h"

namespace kachel {

struct Display::Impl {
    explicit Impl(std::shared_ptr<Pool> its_pool)
        : pool(std::move(its_pool)), readback(pool->device().shared_from_this()) {}

    std::shared_ptr<Pool> pool;
    RenderSettings settings;
    NodeId camera;
    Size size;
    Texture output;
    bool has_picture = false;
    bool drew = false;  ///< In the last `draw`.
    Readback readback;
    std::weak_ptr<const SceneState> scene;
    std::optional<Renderer> renderer;  ///< For that scene.
};

}  // namespace kachel
