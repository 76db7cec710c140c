// The CPU writes to buffers and textures at the wrong time.

#include "meshes.h"

using namespace patient;

namespace {

/// Each frame draws a grid twice, and calls `update` in between.
void update_between_draws(const Kit& kit, const std::function<void(const Grid&, GLsizeiptr size)>& update) {
    const Grid grid(3);
    grid.upload();
    glUseProgram(program(kMeshVertex, kColorFragment));
    kit.run([&](int) {
        glClear(GL_COLOR_BUFFER_BIT);
        grid.draw();
        update(grid, GLsizeiptr(grid.positions.size() * sizeof(float)));
        grid.draw();
    });
}

void upload(int side) {
    const std::vector<GLuint> texels(size_t(side) * side);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
}

}  // namespace

PATIENT(buffer_update_in_pass) {
    update_between_draws(kit, [&](const Grid& grid, GLsizeiptr size) {
        if (kit.twin) glBufferData(GL_ARRAY_BUFFER, size, nullptr, GL_DYNAMIC_DRAW);
        glBufferSubData(GL_ARRAY_BUFFER, 0, 32, grid.positions.data());
    });
}

PATIENT(whole_buffer_update_in_pass) {
    update_between_draws(kit, [](const Grid& grid, GLsizeiptr size) {
        glBufferSubData(GL_ARRAY_BUFFER, 0, size, grid.positions.data());
    });
}

PATIENT(buffer_map_in_pass) {
    update_between_draws(kit, [&](const Grid&, GLsizeiptr) {
        glMapBufferRange(GL_ARRAY_BUFFER, 0, 32, GL_MAP_WRITE_BIT | (kit.twin ? GL_MAP_UNSYNCHRONIZED_BIT : 0));
        glUnmapBuffer(GL_ARRAY_BUFFER);
    });
}

PATIENT(texture_update_in_pass) {
    texture(GL_RGBA8, 64, 64, "glyphs");
    upload(64);
    const GLuint textured = program(kTriangleVertex, kCopyFragment);
    kit.run([&](int) {
        glClear(GL_COLOR_BUFFER_BIT);
        if (kit.twin) upload(8);
        draw_with(textured);
        if (!kit.twin) upload(8);
        draw_with(textured);
    });
}

PATIENT(wasted_upload) {
    texture(GL_RGBA8, 128, 128, "video");
    const GLuint textured = program(kTriangleVertex, kCopyFragment);
    kit.run([&](int) {
        glClear(GL_COLOR_BUFFER_BIT);
        upload(128);
        if (kit.twin) draw_with(textured);
        upload(128);
        draw_with(textured);
    });
}

PATIENT(wasted_buffer_upload) {
    const Grid grid(49);
    grid.upload();
    glUseProgram(program(kMeshVertex, kColorFragment));
    kit.run([&](int) {
        const auto size = GLsizeiptr(grid.positions.size() * sizeof(float));
        glBufferSubData(GL_ARRAY_BUFFER, 0, size, grid.positions.data());
        glBufferSubData(GL_ARRAY_BUFFER, 0, kit.twin ? size / 2 : size, grid.positions.data());
        grid.draw();
    });
}
