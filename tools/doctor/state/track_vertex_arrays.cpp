#include "state/step.h"

namespace kachel::doctor {
namespace {

/// The first argument of each call here.
int index_of(const Step& step) {
    return int(step.call.u32(0) % VertexArray::kAttributes);
}

VertexArray::Attribute& set_format(Step& step, uint32_t offset) {
    VertexArray::Attribute& attribute = step.gl.vertex_array->attributes[index_of(step)];
    step.set(attribute.components, step.call.u32(1) % 5);
    step.set(attribute.type, step.call.u32(2));
    step.set(attribute.offset, offset);
    return attribute;
}

void set_pointer(Step& step, int stride_word) {
    VertexArray::Attribute& attribute = set_format(step, 0);
    step.set(attribute.binding, index_of(step));
    VertexArray::Binding& binding = step.gl.vertex_array->bindings[index_of(step)];
    const uint32_t stride = step.call.u32(stride_word);
    step.set(binding.buffer, step.gl.array_buffer);
    step.set(binding.stride, stride == 0 ? attribute.bytes() : stride);
    step.set(binding.offset, step.call.word(stride_word + 1));
}

void bind_vertex_array(Step& step) {
    const GLuint name = step.call.u32(0);
    step.set(step.gl.vertex_array, name == 0 ? step.gl.vertex_arrays[0]
                                             : step.object(step.gl.vertex_arrays, Object::Kind::VertexArray, name));
}

}  // namespace

void track_vertex_arrays(Handlers& handlers) {
    handlers[Call::glGenVertexArrays] = [](Step& step) {
        step.generate(step.gl.vertex_arrays, Object::Kind::VertexArray);
    };
    handlers[Call::glDeleteVertexArrays] = [](Step& step) {
        step.remove(step.gl.vertex_arrays, [&](const auto& array) {
            if (step.gl.vertex_array == array) step.gl.vertex_array = step.gl.vertex_arrays.at(0);
        });
    };
    handlers[Call::glBindVertexArray] = bind_vertex_array;
    handlers[Call::glEnableVertexAttribArray] = [](Step& step) {
        step.set(step.gl.vertex_array->enabled, step.gl.vertex_array->enabled | 1U << index_of(step));
    };
    handlers[Call::glDisableVertexAttribArray] = [](Step& step) {
        step.set(step.gl.vertex_array->enabled, step.gl.vertex_array->enabled & ~(1U << index_of(step)));
    };
    handlers[Call::glVertexAttribPointer] = [](Step& step) { set_pointer(step, 4); };
    handlers[Call::glVertexAttribIPointer] = [](Step& step) { set_pointer(step, 3); };
    handlers[Call::glVertexAttribFormat] = [](Step& step) { set_format(step, step.call.u32(4)); };
    handlers[Call::glVertexAttribIFormat] = [](Step& step) { set_format(step, step.call.u32(3)); };
    handlers[Call::glVertexAttribBinding] = [](Step& step) {
        step.set(step.gl.vertex_array->attributes[index_of(step)].binding, step.call.u32(1) % VertexArray::kAttributes);
    };
    handlers[Call::glVertexAttribDivisor] = [](Step& step) {
        step.set(step.gl.vertex_array->attributes[index_of(step)].binding, index_of(step));
        step.set(step.gl.vertex_array->bindings[index_of(step)].divisor, step.call.u32(1));
    };
    handlers[Call::glVertexBindingDivisor] = [](Step& step) {
        step.set(step.gl.vertex_array->bindings[index_of(step)].divisor, step.call.u32(1));
    };
    handlers[Call::glBindVertexBuffer] = [](Step& step) {
        VertexArray::Binding& binding = step.gl.vertex_array->bindings[index_of(step)];
        step.set(binding.buffer, step.object(step.gl.shared->buffers, Object::Kind::Buffer, step.call.u32(1)));
        step.set(binding.offset, step.call.word(2));
        step.set(binding.stride, step.call.u32(3));
    };
}

}  // namespace kachel::doctor
