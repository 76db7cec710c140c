#include "render/pipelines.h"

namespace kachel {
namespace {

/// Everything in which the renderer's pipelines for one program differ.
std::vector<uint32_t> key_of(const PipelineDesc& state) {
    std::vector<uint32_t> key{uint32_t(state.primitive),
                              uint32_t(state.cull),
                              uint32_t(state.front),
                              uint32_t(state.blend),
                              state.depth.has_value(),
                              state.depth && state.depth->write,
                              state.depth && state.depth->slope_bias != 0};
    for (const VertexBufferLayout& layout : state.vertex_buffers) {
        key.push_back(layout.stride);
        for (const VertexAttribute& attribute : layout.attributes) key.push_back(attribute.offset);
    }
    return key;
}

}  // namespace

Result<PipelineHandle> Pipelines::get(const ShaderChoice& shaders, PipelineDesc state) {
    std::string name(shaders.fragment);
    for (const std::string& define : shaders.defines) name += ";" + define;
    Variant& variant = variants_[name];
    if (!variant.program) {
        KACHEL_ASSIGN(variant.program, device_.create_program(shaders.program()));
    }
    Pipeline& pipeline = variant.pipelines[key_of(state)];
    if (!pipeline) {
        state.program = variant.program;
        KACHEL_ASSIGN(pipeline, device_.create_pipeline(state));
    }
    return pipeline.handle();
}

}  // namespace kachel
