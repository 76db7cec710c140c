#include "layer/client_vertices.h"

#include <sys/uio.h>
#include <unistd.h>

#include "layer/queries.h"
#include "stream/edit.h"

namespace kachel::doctor::layer {
namespace {

constexpr int kFewestVertices = 3;
constexpr int kMostVertices = 6;

/// The numbers of a draw's vertices. None unless it has the right count.
struct Vertices {
    static Vertices in_a_row(int32_t first, int32_t count) {
        Vertices vertices;
        if (count < kFewestVertices || count > kMostVertices) return vertices;
        for (; vertices.count < count; ++vertices.count) vertices.numbers[vertices.count] = first + vertices.count;
        return vertices;
    }

    int count = 0;
    int64_t numbers[kMostVertices] = {};
};

/// The arguments from `count_argument` on are the count, the type and the indices.
Vertices indexed(const Invocation& draw, int count_argument, int32_t base_vertex = 0) {
    Vertices vertices = Vertices::in_a_row(0, draw.i32(count_argument));
    const GLenum type = draw.u32(count_argument + 1);
    const auto* indices = draw.pointer<const char>(count_argument + 2);
    if (vertices.count == 0 || !indices || queried(KACHEL_REAL(glGetIntegerv), GL_ELEMENT_ARRAY_BUFFER_BINDING)) {
        return {};
    }
    const size_t size = type == GL_UNSIGNED_BYTE ? 1 : type == GL_UNSIGNED_SHORT ? 2 : 4;
    for (int vertex = 0; vertex < vertices.count; ++vertex) {
        uint32_t index = 0;
        std::memcpy(&index, indices + vertex * size, size);
        vertices.numbers[vertex] = int64_t(index) + base_vertex;
    }
    return vertices;
}

Vertices vertices_of(const Invocation& call) {
    switch (core_of(call.call)) {
        case Call::glDrawArrays:
        case Call::glDrawArraysInstanced: return Vertices::in_a_row(call.i32(1), call.i32(2));
        case Call::glDrawElements:
        case Call::glDrawElementsInstanced: return indexed(call, 1);
        case Call::glDrawElementsBaseVertex: return indexed(call, 1, call.i32(4));
        case Call::glDrawElementsInstancedBaseVertex: return indexed(call, 1, call.i32(5));
        case Call::glDrawRangeElements: return indexed(call, 3);
        case Call::glDrawRangeElementsBaseVertex: return indexed(call, 3, call.i32(6));
        default: return {};
    }
}

void note_array(const Context& context, GLuint location, const Vertices& vertices) {
    const auto property = [&](GLenum name) { return queried(KACHEL_REAL(glGetVertexAttribiv), location, name); };
    if (!property(GL_VERTEX_ATTRIB_ARRAY_ENABLED) || property(GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING)) return;
    const GLint size = property(GL_VERTEX_ATTRIB_ARRAY_SIZE);
    if (size < 2 || property(GL_VERTEX_ATTRIB_ARRAY_TYPE) != GL_FLOAT) return;
    if (context.version >= 30 && property(GL_VERTEX_ATTRIB_ARRAY_DIVISOR) != 0) return;
    const GLint given_stride = property(GL_VERTEX_ATTRIB_ARRAY_STRIDE);
    const int64_t stride = given_stride != 0 ? given_stride : size * int64_t(sizeof(float));
    void* array = nullptr;
    KACHEL_REAL(glGetVertexAttribPointerv)(location, GL_VERTEX_ATTRIB_ARRAY_POINTER, &array);

    float positions[kMostVertices][2];
    iovec from[kMostVertices];
    for (int vertex = 0; vertex < vertices.count; ++vertex) {
        from[vertex] = {static_cast<char*>(array) + vertices.numbers[vertex] * stride, sizeof positions[0]};
    }
    const iovec into{positions, vertices.count * sizeof positions[0]};
    // The kernel reads it, since an array that the shader does not use may point at nothing.
    if (process_vm_readv(getpid(), &into, 1, from, vertices.count, 0) != ssize_t(into.iov_len)) return;
    const uint64_t words[client_vertices_note::Count] = {location};
    write_record(Call::ClientVerticesNote, words, as_bytes(positions).subspan(0, into.iov_len));
}

}  // namespace

void follow_attribute_pointer(Context& context, const Invocation& call) {
    // No memory is mapped this low, so most offsets into buffers need no query.
    constexpr uint64_t kLowestAddress = 1 << 15;
    if (call.words[5] < kLowestAddress || call.u32(0) >= 32) return;
    if (!queried(KACHEL_REAL(glGetIntegerv), GL_ARRAY_BUFFER_BINDING)) context.client_arrays |= 1U << call.u32(0);
}

void note_client_vertices(Context& context, const Invocation& call) {
    const Vertices vertices = vertices_of(call);
    if (vertices.count == 0) return;
    for (const int location : SlotsOf(context.client_arrays)) note_array(context, GLuint(location), vertices);
    context.errors.discard();
}

}  // namespace kachel::doctor::layer
