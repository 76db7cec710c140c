#pragma once

#include "render/passes/scene_pass.h"

namespace kachel {

/// A velocity pass at half size, and the pass that smears the picture along it.
class MotionBlur {
public:
    static ShaderChoice shaders(const OutputStage& stage);
    /// Turns a frame's movement in device coordinates into a velocity; see shaders/velocity.glsl.
    static Vec2 velocity_scale(Size output, float shutter);

    explicit MotionBlur(const Frame& frame) : frame_(frame), velocity_pass_(frame, SurfacePass::Velocity) {}

    void declare_velocity(Graph& graph, Size output);
    Result<void> declare_blur(Graph& graph, Pool& pool, const OutputStage& stage, TargetId sharp,
                              TargetId output) const;
    Result<void> prepare(Pool& pool) { return velocity_pass_.prepare(pool); }

private:
    const Frame& frame_;
    ScenePass velocity_pass_;
    TargetId velocity_{};
};

}  // namespace kachel
