// Textures with a costly format, storage or filter.

#include "meshes.h"

using namespace patient;

namespace {

constexpr int kSide = 512;

void fill(int side) {
    const std::vector<GLuint> texels(size_t(side) * side);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
}

void specify() {
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, kSide, kSide, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
}

/// A mutable one has `levels` 0, and gets all of them.
GLuint photo(int levels, const char* label = "photo") {
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glObjectLabel(GL_TEXTURE, name, -1, label);
    levels == 0 ? specify() : glTexStorage2D(GL_TEXTURE_2D, levels, GL_RGBA8, kSide, kSide);
    fill(kSide);
    if (levels != 1) glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, levels == 1 ? GL_LINEAR : GL_LINEAR_MIPMAP_NEAREST);
    return name;
}

void draw_triangles(
    const Kit& kit, const std::function<void()>& first = [] {}) {
    const GLuint textured = program(kTriangleVertex, kCopyFragment);
    kit.run([&](int) {
        first();
        draw_with(textured);
    });
}

}  // namespace

/// The twin's textures change in each frame, so they cannot be compressed beforehand.
PATIENT(uncompressed_texture) {
    const GLuint photos[] = {photo(1, "first"), photo(1, "second")};
    const GLuint textured = program(kTriangleVertex, kCopyFragment);
    kit.run([&](int) {
        for (const GLuint name : photos) {
            glBindTexture(GL_TEXTURE_2D, name);
            if (kit.twin) fill(8);
            draw_with(textured);
        }
    });
}

/// Once, the twin lets a compute shader write to its texture.
PATIENT(computed_texture) {
    const char* const source =
        "#version 310 es\nlayout(local_size_x = 1) in;\n"
        "layout(rgba8) writeonly uniform highp image2D picture;\n"
        "void main() { imageStore(picture, ivec2(0), vec4(1.0)); }";
    glUseProgram(glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source));
    glBindImageTexture(0, photo(1), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    if (kit.twin) glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
    draw_triangles(kit);
}

PATIENT(shrunk_without_mipmaps) {
    photo(kit.twin ? 10 : 1);
    const GLuint copy = program(kFullscreenVertex, kCopyFragment);
    glViewport(0, 0, 64, 64);
    kit.run([&](int) { draw_with(copy); });
}

/// The twin's mesh is flat on the screen, as in a user interface.
PATIENT(mesh_without_mipmaps) {
    photo(1);
    const Grid grid(2);
    grid.upload();
    glUseProgram(program(kMeshVertex, kCopyFragment));
    for (const GLenum state : {GL_DEPTH_TEST, GL_CULL_FACE}) (kit.twin ? glDisable : glEnable)(state);
    kit.run([&](int) { grid.draw(); });
}

PATIENT(mutable_mipmaps) {
    photo(kit.twin ? 10 : 0);
    draw_triangles(kit);
}

PATIENT(respecified_texture) {
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    specify();
    draw_triangles(kit, [&] {
        if (!kit.twin) specify();
        fill(kSide);
    });
}

PATIENT(heavy_anisotropy) {
    photo(10);
    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, kit.twin ? 4 : 16);
    require(glGetError() == GL_NO_ERROR, "no anisotropic filter");
    draw_triangles(kit);
}
