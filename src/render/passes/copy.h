#pragma once

#include "render/frame.h"

namespace kachel {

ShaderChoice copy_shaders(const OutputStage& stage);

/// Adds a pass that takes `picture` to an output which has no multisampling, depth or sRGB blending of its own.
Result<void> declare_copy(Graph& graph, Pool& pool, const Frame& frame, const OutputStage& stage, TargetId picture,
                          TargetId output);

}  // namespace kachel
