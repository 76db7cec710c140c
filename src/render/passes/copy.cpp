#include "render/passes/copy.h"

namespace kachel {

ShaderChoice copy_shaders(const OutputStage& stage) {
    ShaderChoice shaders{{}, "copy.frag"};
    stage.define(shaders);
    return shaders;
}

Result<void> declare_copy(Graph& graph, Pool& pool, const Frame& frame, const OutputStage& stage, TargetId picture,
                          TargetId output) {
    KACHEL_ASSIGN(const PipelineHandle pipeline, pool.pipelines().get(copy_shaders(stage), {}));
    KACHEL_ASSIGN(const SamplerHandle nearest, pool.assets().sampler({Sampling::clamped(Filter::Nearest)}));
    graph.add_pass("copy to output").replaces(output).samples(picture).draws([=, &frame](const PassContext& context) {
        BindGroup bindings{frame.view_bindings.uniforms};
        bindings.textures[0] = {context.texture(picture), nearest};
        draw_fullscreen(context.queue, pipeline, bindings);
    });
    return {};
}

}  // namespace kachel
