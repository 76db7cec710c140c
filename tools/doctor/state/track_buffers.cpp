#include <algorithm>

#include "state/step.h"

namespace kachel::doctor {
namespace {

std::shared_ptr<Buffer>& bound_buffer(ContextState& gl, GLenum target) {
    switch (target) {
        case GL_ARRAY_BUFFER: return gl.array_buffer;
        case GL_ELEMENT_ARRAY_BUFFER: return gl.vertex_array->indices;
        case GL_PIXEL_PACK_BUFFER: return gl.pack_buffer;
        case GL_PIXEL_UNPACK_BUFFER: return gl.unpack_buffer;
        case GL_DRAW_INDIRECT_BUFFER: return gl.draw_indirect_buffer;
        case GL_DISPATCH_INDIRECT_BUFFER: return gl.dispatch_indirect_buffer;
        default: return gl.other_buffers[target];
    }
}

/// For contents that changed unseen, from `offset` on.
void forget_contents(Buffer& buffer, uint64_t offset = 0) {
    ++buffer.version;
    if (offset < buffer.known.size()) buffer.known.resize(offset);
}

void bind_indexed(Step& step) {
    const GLenum target = step.call.u32(0);
    const std::shared_ptr<Buffer> buffer = step.object(step.gl.shared->buffers, Object::Kind::Buffer, step.call.u32(2));
    bound_buffer(step.gl, target) = buffer;
    step.changes_state = true;
    if (target == GL_UNIFORM_BUFFER) {
        binding_point(step.gl.uniform_buffers, step.call.u32(1)) = buffer;
        return;
    }
    if (target == GL_SHADER_STORAGE_BUFFER) binding_point(step.gl.storage_buffers, step.call.u32(1)) = buffer;
    if (buffer) forget_contents(*buffer);  // The GPU may write to it.
}

/// Tells the observers. The target is the call's first argument.
Buffer* access(Step& step, BufferAccess::Kind kind, uint64_t offset, uint64_t size, GLbitfield bits = 0) {
    auto event = step.event<BufferAccess>();
    event.target = step.call.u32(0);
    Buffer* buffer = bound_buffer(step.gl, event.target).get();
    if (!buffer) return nullptr;
    event.kind = kind;
    event.buffer = buffer;
    event.offset = offset;
    event.size = size;
    event.access = bits;
    step.process.tell(&Observer::on_buffer, event);
    step.changes_state = true;
    return buffer;
}

void allocate(Step& step) {
    const GLbitfield writes = step.call.word(2) != 0 ? GL_MAP_WRITE_BIT : 0;
    Buffer* buffer = access(step, BufferAccess::Kind::Allocate, 0, step.call.word(1), writes);
    if (!buffer) return;
    const Bytes data = step.call.payload<unsigned char>();
    buffer->size = step.call.word(1);
    buffer->usage = step.call.call == Call::glBufferData ? step.call.u32(3) : 0;
    buffer->known.assign(data.begin(), data.end());
    ++buffer->version;
}

void update(Step& step) {
    const uint64_t offset = step.call.word(1);
    Buffer* buffer = access(step, BufferAccess::Kind::Update, offset, step.call.word(2));
    if (!buffer) return;
    const Bytes data = step.call.payload<unsigned char>();
    if (offset <= buffer->known.size() && offset + data.size() <= kMaxPayloadBytes) {
        buffer->known.resize(std::max<size_t>(buffer->known.size(), offset + data.size()));
        std::copy(data.begin(), data.end(), buffer->known.begin() + ptrdiff_t(offset));
        forget_contents(*buffer, data.size() < step.call.word(2) ? offset + data.size() : buffer->known.size());
    } else {
        forget_contents(*buffer, offset);
    }
}

void map(Step& step, uint64_t offset, uint64_t size, GLbitfield bits) {
    Buffer* buffer = access(step, BufferAccess::Kind::Map, offset, size, bits);
    if (!buffer) return;
    buffer->is_persistently_mapped = (bits & GL_MAP_PERSISTENT_BIT_EXT) != 0;
    if (bits & GL_MAP_WRITE_BIT) forget_contents(*buffer, bits & GL_MAP_INVALIDATE_BUFFER_BIT ? 0 : offset);
}

void unbind_everywhere(ContextState& gl, const std::shared_ptr<Buffer>& buffer) {
    for (auto* binding : {&gl.array_buffer, &gl.vertex_array->indices, &gl.pack_buffer, &gl.unpack_buffer,
                          &gl.draw_indirect_buffer, &gl.dispatch_indirect_buffer}) {
        unbind_from(*binding, buffer);
    }
    for (auto& [target, binding] : gl.other_buffers) unbind_from(binding, buffer);
    for (auto& binding : gl.uniform_buffers) unbind_from(binding, buffer);
    for (auto& binding : gl.storage_buffers) unbind_from(binding, buffer);
    for (VertexArray::Binding& binding : gl.vertex_array->bindings) unbind_from(binding.buffer, buffer);
}

}  // namespace

void track_buffers(Handlers& handlers) {
    handlers[Call::glGenBuffers] = [](Step& step) { step.generate(step.gl.shared->buffers, Object::Kind::Buffer); };
    handlers[Call::glDeleteBuffers] = [](Step& step) {
        step.remove(step.gl.shared->buffers, [&](const auto& buffer) { unbind_everywhere(step.gl, buffer); });
    };
    handlers[Call::glBindBuffer] = [](Step& step) {
        step.set(bound_buffer(step.gl, step.call.u32(0)),
                 step.object(step.gl.shared->buffers, Object::Kind::Buffer, step.call.u32(1)));
    };
    handlers.on({Call::glBindBufferBase, Call::glBindBufferRange}, bind_indexed);
    handlers.on({Call::glBufferData, Call::glBufferStorageEXT}, allocate);
    handlers[Call::glBufferSubData] = update;
    handlers[Call::glMapBufferRange] = [](Step& step) {
        map(step, step.call.word(1), step.call.word(2), step.call.u32(3));
    };
    handlers[Call::glMapBufferOES] = [](Step& step) {
        if (const auto& buffer = bound_buffer(step.gl, step.call.u32(0))) map(step, 0, buffer->size, GL_MAP_WRITE_BIT);
    };
    handlers[Call::glUnmapBuffer] = [](Step& step) {
        if (const auto& buffer = bound_buffer(step.gl, step.call.u32(0))) buffer->is_persistently_mapped = false;
    };
    handlers[Call::glCopyBufferSubData] = [](Step& step) {
        if (const auto& buffer = bound_buffer(step.gl, step.call.u32(1))) forget_contents(*buffer, step.call.word(3));
        step.changes_state = true;
    };
}

}  // namespace kachel::doctor
