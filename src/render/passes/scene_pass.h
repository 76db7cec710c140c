#pragma once

#include "render/frame.h"

namespace kachel {

/// The scene seen from the camera: for the main pass, bloom's source, or velocities.
class ScenePass {
public:
    ScenePass(const Frame& frame, SurfacePass kind) : frame_(frame), kind_(kind) {}

    struct Targets {
        TargetId color;
        std::optional<TargetId> depth;  ///< Empty: the pass makes its own.
        std::optional<TargetId> shadow_map;
        std::optional<TargetId> bloom;  ///< Surfaces add it to their light.
    };

    void declare(Graph& graph, const char* name, const Targets& targets, const OutputStage& stage = {});
    Result<void> prepare(Pool& pool);

private:
    void draw(const PassContext& context) const;

    const Frame& frame_;
    SurfacePass kind_;
    std::optional<TargetId> bloom_;
    OutputStage stage_;
    Surfaces surfaces_;
    SamplerHandle linear_;
    PipelineHandle background_;
    std::optional<std::pair<ToneMap, bool>> background_made_for_;
};

}  // namespace kachel
