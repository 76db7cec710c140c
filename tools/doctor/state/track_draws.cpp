#include <algorithm>
#include <numeric>

#include "state/coverage.h"
#include "state/storage_changes.h"

namespace kachel::doctor {
namespace {

GLenum target_sampled_by(GLenum sampler_type) {
    switch (sampler_type) {
        case GL_SAMPLER_CUBE:
        case GL_SAMPLER_CUBE_SHADOW:
        case GL_INT_SAMPLER_CUBE:
        case GL_UNSIGNED_INT_SAMPLER_CUBE: return GL_TEXTURE_CUBE_MAP;
        case GL_SAMPLER_3D:
        case GL_INT_SAMPLER_3D:
        case GL_UNSIGNED_INT_SAMPLER_3D: return GL_TEXTURE_3D;
        case GL_SAMPLER_2D_ARRAY:
        case GL_SAMPLER_2D_ARRAY_SHADOW:
        case GL_INT_SAMPLER_2D_ARRAY:
        case GL_UNSIGNED_INT_SAMPLER_2D_ARRAY: return GL_TEXTURE_2D_ARRAY;
        case GL_SAMPLER_EXTERNAL_OES:
        case GL_SAMPLER_EXTERNAL_2D_Y2Y_EXT: return GL_TEXTURE_EXTERNAL_OES;
        case GL_SAMPLER_2D_MULTISAMPLE:
        case GL_INT_SAMPLER_2D_MULTISAMPLE:
        case GL_UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE: return GL_TEXTURE_2D_MULTISAMPLE;
        case GL_SAMPLER_2D_MULTISAMPLE_ARRAY:
        case GL_INT_SAMPLER_2D_MULTISAMPLE_ARRAY:
        case GL_UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE_ARRAY: return GL_TEXTURE_2D_MULTISAMPLE_ARRAY;
        case GL_SAMPLER_CUBE_MAP_ARRAY:
        case GL_SAMPLER_CUBE_MAP_ARRAY_SHADOW:
        case GL_INT_SAMPLER_CUBE_MAP_ARRAY:
        case GL_UNSIGNED_INT_SAMPLER_CUBE_MAP_ARRAY: return GL_TEXTURE_CUBE_MAP_ARRAY;
        case GL_SAMPLER_BUFFER:
        case GL_INT_SAMPLER_BUFFER:
        case GL_UNSIGNED_INT_SAMPLER_BUFFER: return GL_TEXTURE_BUFFER;
        default: return GL_TEXTURE_2D;
    }
}

void add_texture(BindingLists& lists, const Context::TextureUnit& unit, int slot) {
    if (const Storage* texture = unit.textures[slot].get(); texture && (texture->format || texture->is_external))
        lists.textures.push_back({texture, unit.sampler ? &unit.sampler->sampling : &texture->sampling});
}

void add_buffer(std::vector<const Buffer*>& list, const std::shared_ptr<Buffer>& buffer) {
    if (buffer && (list.empty() || list.back() != buffer.get())) list.push_back(buffer.get());
}

void add_input(BindingLists& lists, const Context& gl, const ProgramInput& input) {
    const auto point = size_t(input.binding);
    switch (input.kind) {
        case ProgramInput::Kind::Sampler:
            if (point < gl.texture_units.size())
                add_texture(lists, gl.texture_units[point], texture_slot(target_sampled_by(input.type)));
            return;
        case ProgramInput::Kind::Image:
            if (point < gl.image_units.size() && gl.image_units[point].texture)
                lists.images.push_back(&gl.image_units[point]);
            return;
        case ProgramInput::Kind::UniformBlock:
            if (point < gl.uniform_buffers.size()) add_buffer(lists.buffers, gl.uniform_buffers[point]);
            return;
        case ProgramInput::Kind::StorageBlock:
            if (point < gl.storage_buffers.size()) add_buffer(lists.storage_buffers, gl.storage_buffers[point]);
            return;
        case ProgramInput::Kind::Attribute: return;
    }
}

BindingLists& list_bindings(ContextState& gl) {
    BindingLists& lists = gl.binding_lists;
    lists.textures.clear();
    lists.buffers.clear();
    lists.images.clear();
    lists.storage_buffers.clear();
    if (gl.program) {
        for (const ProgramInput& input : gl.program->inputs) add_input(lists, gl, input);
        return lists;
    }
    for (const Context::TextureUnit& unit : gl.texture_units) {
        for (int slot = 0; slot < Context::TextureUnit::kTargets; ++slot) add_texture(lists, unit, slot);
    }
    for (const Context::ImageUnit& unit : gl.image_units) {
        if (unit.texture) lists.images.push_back(&unit);
    }
    return lists;
}

Bindings bindings_of(const ContextState& gl) {
    const BindingLists& lists = gl.binding_lists;
    return {gl.program.get(), lists.textures, lists.buffers, lists.images, lists.storage_buffers};
}

void access_textures(const Bindings& bindings, const Origin& origin) {
    for (const Sampled& sampled : bindings.textures) *sampled.texture->last_read = origin.ordinal;
    for (const Context::ImageUnit* unit : bindings.images) {
        *unit->texture->last_read = origin.ordinal;  // A write may leave some texels as they were.
        if (unit->access != GL_READ_ONLY) unit->texture->set_all_contents({Contents::State::Defined});
    }
}

/// An indexed draw counts one vertex for each index, up to the size of its buffer.
void add_geometry(ContextState& gl, Draw& draw) {
    const VertexArray& array = *gl.vertex_array;
    draw.attributes = array.enabled & (gl.program ? gl.program->attributes : ~0U);
    draw.geometry_bytes = uint64_t{draw.count} * draw.index_size;
    for (const int location : SlotsOf(draw.attributes)) {
        const VertexArray::Attribute& attribute = array.attributes[location];
        const VertexArray::Binding& binding = array.bindings[attribute.binding];
        uint64_t elements = binding.divisor == 0 ? draw.count : (draw.instances - 1) / binding.divisor + 1;
        if (binding.buffer && binding.stride != 0 && elements * binding.stride > binding.buffer->size)
            elements = (binding.buffer->size + binding.stride - 1) / binding.stride;
        draw.geometry_bytes += elements * attribute.bytes();
        add_buffer(gl.binding_lists.buffers, binding.buffer);
    }
    if (draw.index_size != 0) add_buffer(gl.binding_lists.buffers, array.indices);
    if (draw.is_indirect) add_buffer(gl.binding_lists.buffers, gl.draw_indirect_buffer);
}

void find_accesses(const ContextState& gl, Draw& draw) {
    const Target& target = *draw.target;
    static const ShaderFacts kNothingKnown;
    const ShaderFacts& facts = gl.program ? gl.program->facts : kNothingKnown;
    for (const int slot : SlotsOf(target.draw_buffers)) {
        const int all = channels_of(target.images[slot]);
        const int written = gl.blending[slot].write_mask & all;
        if (written == 0) continue;
        draw.writes |= aspect_of(slot);
        if (written != all || !gl.blending[slot].replaces()) draw.reads |= aspect_of(slot);
    }
    if (gl.tests_depth && (target.attached & kDepth)) {
        if (gl.depth_compare != GL_ALWAYS) draw.reads |= kDepth;
        if (gl.writes_depth) draw.writes |= kDepth;
    }
    if (gl.tests_stencil && (target.attached & kStencil)) {
        for (const StencilFace& face : gl.stencil) {
            if (face.writes()) draw.writes |= kStencil;
            if (face.writes() || face.compare != GL_ALWAYS) draw.reads |= kStencil;
        }
    }
    if (facts.is_known && facts.may_fetch) draw.reads |= target.attached;

    draw.fills_viewport = fills_viewport(gl, draw);
    draw.only_copies = copies_in_place(gl, draw);
    if (draw.fills_viewport && !draw.is_partial() && !facts.may_discard && !gl.uses_sample_coverage &&
        !(draw.reads & kDepthStencil)) {
        draw.replaces = draw.writes & ~draw.reads;
    }
}

int index_size_of(GLenum type) {
    return type == GL_UNSIGNED_BYTE ? 1 : type == GL_UNSIGNED_SHORT ? 2 : 4;
}

/// Where a draw call has each of its arguments, after the mode. 0 for one that it lacks.
struct Layout {
    int first, count, type, instances, base_vertex;  ///< The offset of the indices follows their type.
    bool is_multiple = false;
};

void draw(Step& step, Layout layout) {
    ContextState& gl = step.gl;
    const Record& call = step.call;
    auto event = command_on<Draw>(step, *gl.draw_framebuffer);
    event.mode = call.u32(0);
    event.is_multiple = layout.is_multiple;
    event.is_indirect = layout.count == 0;
    if (layout.first) event.first = call.u32(layout.first);
    if (layout.count) event.count = call.u32(layout.count);
    if (layout.type) event.index_size = index_size_of(call.u32(layout.type));
    if (layout.type && !layout.is_multiple) event.index_offset = call.word(layout.type + 1);
    if (layout.instances) event.instances = call.u32(layout.instances);
    if (layout.base_vertex) event.base_vertex = call.i32(layout.base_vertex);
    if (layout.is_multiple) {
        const Span<const uint32_t> counts = call.payload<uint32_t>();
        event.count = std::accumulate(counts.begin(), counts.end(), 0U);
    }
    if ((event.count == 0 && !event.is_indirect) || event.instances == 0) return;

    event.area = event.area.intersection(gl.viewport);
    if (gl.scissors) event.area = event.area.intersection(gl.scissor);
    list_bindings(gl);
    add_geometry(gl, event);
    static_cast<Bindings&>(event) = bindings_of(gl);
    if (!gl.discards_primitives && !event.area.empty()) find_accesses(gl, event);
    gl.client_vertices.clear();

    step.process.tell(&Observer::on_draw, event);
    set_contents(*gl.draw_framebuffer, *event.target, event.writes, {Contents::State::Defined});
    access_textures(event, step.origin);
}

template <int First, int Count, int Type, int Instances = 0, int BaseVertex = 0>
void single_draw(Step& step) {
    draw(step, {First, Count, Type, Instances, BaseVertex});
}

template <int Count, int Type>
void multiple_draw(Step& step) {
    draw(step, {0, Count, Type, 0, 0, true});
}

void dispatch(Step& step) {
    auto event = step.event<Dispatch>();
    BindingLists& lists = list_bindings(step.gl);
    if (step.call.call == Call::glDispatchComputeIndirect) add_buffer(lists.buffers, step.gl.dispatch_indirect_buffer);
    static_cast<Bindings&>(event) = bindings_of(step.gl);
    step.process.tell(&Observer::on_dispatch, event);
    access_textures(event, step.origin);
}

}  // namespace

void track_draws(Handlers& handlers) {
    handlers[Call::glDrawArrays] = single_draw<1, 2, 0>;
    handlers.on({Call::glDrawArraysInstanced, Call::glDrawArraysInstancedBaseInstanceEXT}, single_draw<1, 2, 0, 3>);
    handlers[Call::glDrawElements] = single_draw<0, 1, 2>;
    handlers[Call::glDrawElementsBaseVertex] = single_draw<0, 1, 2, 0, 4>;
    handlers.on({Call::glDrawElementsInstanced, Call::glDrawElementsInstancedBaseInstanceEXT}, single_draw<0, 1, 2, 4>);
    handlers.on({Call::glDrawElementsInstancedBaseVertex, Call::glDrawElementsInstancedBaseVertexBaseInstanceEXT},
                single_draw<0, 1, 2, 4, 5>);
    handlers[Call::glDrawRangeElements] = single_draw<0, 3, 4>;
    handlers[Call::glDrawRangeElementsBaseVertex] = single_draw<0, 3, 4, 0, 6>;
    handlers[Call::glDrawArraysIndirect] = single_draw<0, 0, 0>;
    handlers[Call::glDrawElementsIndirect] = single_draw<0, 0, 1>;
    handlers[Call::glMultiDrawArraysEXT] = multiple_draw<2, 0>;
    handlers.on({Call::glMultiDrawElementsEXT, Call::glMultiDrawElementsBaseVertexEXT}, multiple_draw<1, 2>);
    handlers[Call::glMultiDrawArraysIndirectEXT] = multiple_draw<0, 0>;
    handlers[Call::glMultiDrawElementsIndirectEXT] = multiple_draw<0, 1>;
    handlers.on({Call::glDispatchCompute, Call::glDispatchComputeIndirect}, dispatch);
}

}  // namespace kachel::doctor
