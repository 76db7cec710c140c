#pragma once

#include <memory>
#include <optional>

#include "render/lighting.h"
#include "render/motion.h"
#include "render/passes/bloom.h"
#include "render/passes/motion_blur.h"
#include "render/passes/shadows.h"

namespace kachel {

/// Turns one scene into one display's frames: decides whether there is one, and which passes it has.
class Renderer {
public:
    Renderer(Pool& pool, const RenderSettings& settings) : pool_(pool), settings_(settings) {}
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;

    void set_settings(const RenderSettings& settings);
    /// For when the output's picture has been lost.
    void invalidate() { drawn_.reset(); }

    /// Takes in the scene and the view, without touching the GPU. Returns whether the picture would change.
    bool look(const SceneState& scene, const View& view);
    /// Records the frame that `look` saw. Call it inside a frame of `queue`.
    Result<void> record(Queue& queue, const SceneState& scene, ResidentScene& resident, TextureHandle output);
    /// Call it when that frame has been submitted without an error.
    void finish(const SceneState& scene);

    /// Those that the last frame ran, in order.
    std::vector<const CompiledGraph*> graphs() const;

private:
    /// What the output shows.
    struct Drawn {
        uint64_t version;
        View view;
    };

    Vec4 background() const;
    Result<void> build_graph(TextureHandle output);
    Result<void> bind_view(Queue& queue, const SceneState& scene);

    Pool& pool_;
    RenderSettings settings_;
    View view_;
    std::optional<Drawn> drawn_;
    bool draws_shadows_ = false;
    bool drew_shadows_ = false;

    Frame frame_;
    Lighting lighting_;
    PoseTexture poses_;
    MotionHistory history_;
    Shadows shadows_;
    Bloom bloom_{frame_};
    MotionBlur motion_blur_{frame_};
    ScenePass main_{frame_, SurfacePass::Main};
    std::optional<CompiledGraph> graph_;
    TextureHandle graph_output_;
    Size size_;
};

}  // namespace kachel
