// Bindings are only noted when they are set. A draw checks and binds those that its program uses.

#include <algorithm>

#include "base/fail.h"
#include "gpu/gles/enums.h"
#include "gpu/gles/queue.h"

namespace kachel::gles {
namespace {

using Switch = StateCache::Switch;

}  // namespace

void GlesQueue::set_pipeline(PipelineHandle pipeline) {
    if (bound_.pipeline != pipeline) bound_.pipeline_applied = false;
    bound_.pipeline = pipeline;
}

void GlesQueue::set_bind_group(int index, const BindGroup& group) {
    KACHEL_ASSERT(index >= 0 && index < kMaxBindGroups, "no such bind group");
    bound_.groups[index] = group;
}

void GlesQueue::set_vertex_buffer(int index, BufferHandle buffer, size_t offset) {
    KACHEL_ASSERT(index >= 0 && index < kMaxVertexBuffers, "no such vertex buffer slot");
    bound_.vertex_buffers[index] = {buffer, offset};
}

void GlesQueue::set_index_buffer(BufferHandle buffer, IndexType type) {
    bound_.index_buffer = buffer;
    bound_.index_type = type;
}

void GlesQueue::apply(const PipelineRecord& pipeline) {
    const PipelineDesc& desc = pipeline.desc;
    state_.enable(Switch::CullFace, desc.cull != Cull::None);
    if (desc.cull != Cull::None) state_.cull_face(desc.cull == Cull::Back ? GL_BACK : GL_FRONT);
    // Drawing upside down reverses the winding.
    state_.front_face((desc.front == Winding::CounterClockwise) == pass_.bottom_up ? GL_CCW : GL_CW);

    const bool may_write_depth = step_.depth == DepthAccess::Write;
    const bool tests_depth = desc.depth && step_.depth != DepthAccess::None;
    const bool biases = tests_depth && (desc.depth->slope_bias != 0 || desc.depth->constant_bias != 0);
    state_.enable(Switch::DepthTest, tests_depth);
    state_.enable(Switch::PolygonOffset, biases);
    if (biases) state_.polygon_offset(desc.depth->slope_bias, desc.depth->constant_bias);
    if (tests_depth) {
        state_.depth_function(to_gl(desc.depth->compare));
        state_.depth_mask(desc.depth->write && may_write_depth);
    }

    const bool tests_stencil = desc.stencil && step_.depth != DepthAccess::None;
    state_.enable(Switch::StencilTest, tests_stencil);
    if (tests_stencil) {
        const StencilState& stencil = *desc.stencil;
        state_.stencil_function(to_gl(stencil.compare), stencil.reference, stencil.read_mask);
        state_.stencil_operations(to_gl(stencil.on_fail), to_gl(stencil.on_depth_fail), to_gl(stencil.on_pass));
        state_.stencil_mask(may_write_depth ? stencil.write_mask : 0);
    }

    const bool blends = desc.blend == Blend::Over || desc.blend == Blend::Add;
    state_.color_mask(step_.color && desc.blend != Blend::Keep);
    state_.enable(Switch::Blend, blends);
    if (blends) state_.blend_function(GL_ONE, desc.blend == Blend::Over ? GL_ONE_MINUS_SRC_ALPHA : GL_ONE);

    state_.enable_attributes(pipeline.attributes);
    if (!context_.driver().vertex_bindings) return;
    for (size_t index = 0; index < desc.vertex_buffers.size(); ++index) {
        for (const VertexAttribute& attribute : desc.vertex_buffers[index].attributes)
            state_.attribute_format(attribute, int(index));
    }
}

bool GlesQueue::set_plain_uniforms(ProgramRecord& program) {
    for (ProgramRecord::PlainBlock& block : program.plain_blocks) {
        const BufferRange& range = bound_.groups[block.input.group].uniforms[block.input.slot];
        if (range.size < block.input.size || !range.buffer) return refuse_range(program.desc, block.input, range);
        if (block.frame == records_.frames && block.range.buffer == range.buffer && block.range.offset == range.offset)
            continue;
        const Vec4* values = ring_.contents(range);
        if (!values) {
            return refuse(invalid("{}: the range for {} must come from push_uniforms, in this frame",
                                  program.desc.fragment.name, block.input.name));
        }
        gl_.Uniform4fv(block.location, GLsizei(block.input.size / sizeof(Vec4)), &values->x);
        block.frame = records_.frames;
        block.range = range;
    }
    return true;
}

bool GlesQueue::bind_uniforms(const ProgramRecord& program) {
    for (const ShaderInput& block : program.blocks) {
        const BufferRange& range = bound_.groups[block.group].uniforms[block.slot];
        if (range.size < block.size || !range.buffer) return refuse_range(program.desc, block, range);
        const BufferRecord& buffer = records_.buffers[range.buffer];
        const size_t alignment = context_.driver().capabilities.uniform_alignment;
        if (uint64_t{range.offset} + range.size > buffer.desc.size || range.offset % alignment != 0) {
            return refuse_placement(program.desc, block, buffer.desc, alignment);
        }
        state_.bind_uniform_range(block.group * kUniformsPerGroup + block.slot, buffer.name, range.offset, range.size);
    }
    return true;
}

bool GlesQueue::bind_textures(const ProgramRecord& program) {
    for (const ShaderInput& input : program.textures) {
        const SampledTexture& sampled = bound_.groups[input.group].textures[input.slot];
        if (!sampled.texture || !sampled.sampler) return refuse_unbound(program.desc, input);
        const TextureRecord& texture = records_.textures[sampled.texture];
        const bool may_be_drawn_to = texture.desc.usage != TextureUsage::Sampled && texture.desc.level_count() == 1;
        if (texture.name == 0 || (may_be_drawn_to && draws_to(records_.targets[pass_.target].desc, sampled.texture))) {
            return refuse_sampling(program.desc, texture.desc);
        }
        const int unit = input.group * kTexturesPerGroup + input.slot;
        state_.bind_texture(unit, to_gl(texture.desc.type), texture.name);
        state_.bind_sampler(unit, records_.samplers[sampled.sampler].name);
    }
    return true;
}

void GlesQueue::bind_vertices(const PipelineDesc& pipeline, uint32_t first_instance) {
    for (size_t index = 0; index < pipeline.vertex_buffers.size(); ++index) {
        const VertexBufferLayout& layout = pipeline.vertex_buffers[index];
        if (layout.attributes.empty()) continue;
        const VertexBuffer& bound = bound_.vertex_buffers[index];
        const GLuint name = records_.buffers[bound.buffer].name;
        const size_t offset = bound.offset + (layout.per_instance ? size_t{first_instance} * layout.stride : 0);
        if (context_.driver().vertex_bindings) {
            state_.bind_vertex_buffer(int(index), name, offset, layout.stride, layout.per_instance);
            continue;
        }
        for (const VertexAttribute& attribute : layout.attributes) {
            state_.attribute_pointer(attribute, name, offset, layout.stride, layout.per_instance);
        }
    }
}

void GlesQueue::issue_indexed(GLenum mode, const Draw& draw, uint32_t base_instance) {
    const BufferRecord& indices = records_.buffers[bound_.index_buffer];
    const bool is_short = bound_.index_type == IndexType::Uint16;
    const uint64_t width = is_short ? 2 : 4;
    if (!count_indices(indices.desc, bound_.index_type, draw)) return;
    ++counters_.draws;
    state_.bind_buffer(BufferUsage::Index, indices.name);
    const GLenum type = is_short ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT;
    const void* first = as_pointer(draw.first * width);
    if (base_instance == 0) {
        gl_.DrawElementsInstanced(mode, GLsizei(draw.count), type, first, GLsizei(draw.instances));
    } else {
        gl_.DrawElementsInstancedBaseInstanceEXT(mode, GLsizei(draw.count), type, first, GLsizei(draw.instances),
                                                 base_instance);
    }
}

void GlesQueue::submit(Span<const Draw> draws, bool indexed) {
    expect(Phase::Pass);
    const auto is_empty = [](const Draw& draw) { return draw.count == 0 || draw.instances == 0; };
    if (!pass_.usable || std::all_of(draws.begin(), draws.end(), is_empty)) return;
    KACHEL_ASSERT(bound_.pipeline && (bound_.index_buffer || !indexed),
                  "a draw needs a pipeline, and indices if it is indexed");
    const PipelineRecord& pipeline = records_.pipelines[bound_.pipeline];
    ProgramRecord& program = records_.programs[pipeline.desc.program];
    if (!std::exchange(bound_.pipeline_applied, true)) apply(pipeline);
    state_.use_program(program.name);
    if (!bind_uniforms(program) || !set_plain_uniforms(program) || !bind_textures(program)) return;

    // Binding a vertex buffer again costs a driver several times what the draw does.
    const bool binds_once = draws.size() > 1 && context_.driver().base_instance;
    const GLenum mode = to_gl(pipeline.desc.primitive);
    bool is_bound = false;
    for (const Draw& draw : draws) {
        if (is_empty(draw) || !count_vertices(records_.buffers, bound_.vertex_buffers, pipeline.desc, draw, indexed))
            continue;
        if (!std::exchange(is_bound, binds_once)) bind_vertices(pipeline.desc, binds_once ? 0 : draw.first_instance);
        if (indexed) {
            issue_indexed(mode, draw, binds_once ? draw.first_instance : 0);
        } else {
            gl_.DrawArraysInstanced(mode, GLint(draw.first), GLsizei(draw.count), GLsizei(draw.instances));
            ++counters_.draws;
        }
    }
}

}  // namespace kachel::gles
