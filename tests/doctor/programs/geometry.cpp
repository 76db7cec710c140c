// Geometry that is submitted or laid out badly.

#include <cstdint>

#include "meshes.h"

using namespace patient;

namespace {

void run_with(const Kit& kit, const Grid& grid, const std::function<void()>& frame) {
    grid.upload();
    glUseProgram(program(kMeshVertex, kColorFragment));
    kit.run([&](int) { frame(); });
}

const void* at_offset(uintptr_t offset) {
    return reinterpret_cast<const void*>(offset);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

PATIENT(tiny_draws) {
    const int indices = kit.twin ? 18 : 6;
    run_with(kit, Grid(32), [&] {
        for (int part = 0; part < 300; ++part)
            glDrawElements(GL_TRIANGLES, indices, GL_UNSIGNED_SHORT, at_offset(part * indices * sizeof(GLushort)));
    });
}

/// The twin changes the texture between its draws, which no instance can.
PATIENT(repeated_draws) {
    const Grid grid(2);
    grid.upload();
    const GLuint textures[] = {texture(GL_RGBA8, 1, 1), texture(GL_RGBA8, 1, 1)};
    glUseProgram(program(kMeshVertex, kCopyFragment));
    kit.run([&](int) {
        for (int copy = 0; copy < 40; ++copy) {
            glBindTexture(GL_TEXTURE_2D, textures[kit.twin ? copy % 2 : 0]);
            glUniform3f(0, 0.02F * float(copy), 0, 0);
            grid.draw();
        }
    });
}

PATIENT(sparse_indices) {
    Grid grid(10);
    const int spacing = kit.twin ? 2 : 8;
    for (GLushort& index : grid.indices) index *= spacing;
    grid.positions.resize(grid.positions.size() * spacing);
    run_with(kit, grid, [&] { grid.draw(); });
}

/// Drawing every other row first, and so on for columns, leaves no shared vertex in the cache but a quad's own.
PATIENT(vertex_cache_misses) {
    constexpr int kCells = 14;
    Grid grid(kCells);
    std::vector<GLushort> scattered;
    for (const int parity : {0, 1, 2, 3}) {
        for (int cell = 0; cell < kCells * kCells; ++cell) {
            const auto quad = grid.indices.begin() + 6 * cell;
            if (cell % 2 + 2 * (cell / kCells % 2) == parity) scattered.insert(scattered.end(), quad, quad + 6);
        }
    }
    if (!kit.twin) grid.indices = scattered;
    run_with(kit, grid, [&] { grid.draw(); });
}

PATIENT(client_arrays) {
    const Grid grid(8);
    run_with(kit, grid, [&] {
        if (!kit.twin) glBindBuffer(GL_ARRAY_BUFFER, 0);
        glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, kit.twin ? nullptr : grid.positions.data());
        grid.draw();
    });
}

PATIENT(unaligned_vertices) {
    const Grid grid(8);
    run_with(kit, grid, [&] {
        glVertexAttribPointer(0, 3, GL_SHORT, GL_TRUE, kit.twin ? 8 : 6, nullptr);
        grid.draw();
    });
}

/// The vertices are all one point, and the twin gives half of them a pass of their own.
PATIENT(geometry_overflow) {
    glUseProgram(program("void main() { gl_Position = vec4(2.0); }", "void main() {}"));
    const GLuint other = framebuffer({{GL_COLOR_ATTACHMENT0, texture(GL_RGBA8)}}, "terrain");
    kit.run([&](int) {
        for (const GLuint target : {other, kit.twin ? 0 : other}) {
            glBindFramebuffer(GL_FRAMEBUFFER, target);
            glDrawArrays(GL_TRIANGLES, 0, 3'150'000);
        }
    });
}
