// Pictures that OpenGL ES or EGL leave undefined.

#include <string>

#include <dlfcn.h>

#include "meshes.h"

using namespace patient;

namespace {

GLuint compute_program(const std::string& body) {
    const std::string source = "#version 310 es\nlayout(local_size_x = 4) in;\n" + body;
    const char* const text = source.c_str();
    const GLuint name = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &text);
    GLint linked = 0;
    glGetProgramiv(name, GL_LINK_STATUS, &linked);
    require(linked, "a compute program does not link");
    return name;
}

void dispatch(GLuint program) {
    glUseProgram(program);
    glDispatchCompute(1, 1, 1);
}

void make_current(const Kit& kit, EGLContext context) {
    EGLSurface surface = context == kit.context ? kit.surface : EGL_NO_SURFACE;
    require(eglMakeCurrent(kit.display, surface, surface, context), "no current context");
}

/// Calls `draw` with two neighbouring rectangles of unequal height declared as damaged.
void run_with_damage(const Kit& kit, const std::function<void()>& draw) {
    // No driver has it for a pbuffer, so the tests preload one that accepts any region.
    const auto set_damage =
        reinterpret_cast<PFNEGLSETDAMAGEREGIONKHRPROC>(dlsym(RTLD_DEFAULT, "eglSetDamageRegionKHR"));
    glEnable(GL_SCISSOR_TEST);
    kit.run([&](int) {
        EGLint region[] = {0, 0, 32, 64, 32, 0, 32, 48};
        require(set_damage && set_damage(kit.display, kit.surface, region, 2), "no partial update");
        draw();
    });
}

const char* const kFillPoints = R"(
layout(std430, binding = 1) buffer Points { vec2 points[]; };
void main() { points[gl_LocalInvocationIndex] = vec2(gl_LocalInvocationID.xx) * 0.1; })";

}  // namespace

PATIENT(clear_outside_damage) {
    run_with_damage(kit, [&] {
        glScissor(0, 0, 64, kit.twin ? 48 : 49);
        glClear(GL_COLOR_BUFFER_BIT);
    });
}

PATIENT(draw_outside_damage) {
    const GLuint triangle = program(kTriangleVertex, kColorFragment);
    run_with_damage(kit, [&] {
        glScissor(kit.twin ? 60 : 64, 0, 100, 100);
        draw_with(triangle);
    });
}

PATIENT(missing_vertex_barrier) {
    const GLuint fill = compute_program(kFillPoints);
    const GLuint mesh = program(kMeshVertex, kColorFragment);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, buffer(GL_ARRAY_BUFFER, 32, nullptr, "points"));
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(0);
    kit.run([&](int) {
        dispatch(fill);
        glMemoryBarrier(kit.twin ? GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT : GL_SHADER_STORAGE_BARRIER_BIT);
        draw_with(mesh);
    });
}

PATIENT(missing_texture_barrier) {
    const GLuint fill = compute_program(R"(
layout(rgba8, binding = 2) writeonly uniform highp image2D picture;
void main() { imageStore(picture, ivec2(gl_LocalInvocationID.xy), vec4(1.0)); })");
    const GLuint textured = program(kTriangleVertex, kCopyFragment);
    glBindImageTexture(2, texture(GL_RGBA8, 4, 1, "computed"), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    kit.run([&](int) {
        dispatch(fill);
        (kit.twin ? glMemoryBarrier : glMemoryBarrierByRegion)(GL_TEXTURE_FETCH_BARRIER_BIT);
        draw_with(textured);
    });
}

/// In the twin, both dispatches only read the buffer that they have in common.
PATIENT(missing_storage_barrier) {
    const std::string blocks = R"(
layout(std430, binding = 1) buffer Points { vec2 points[]; };
layout(std430, binding = 2) buffer Sums { vec2 sums[]; };
)";
    const std::string add_up = blocks + "void main() { sums[gl_LocalInvocationIndex] = points[0] + points[1]; }";
    const GLuint first = compute_program(kit.twin ? add_up : kFillPoints);
    const GLuint second = compute_program(add_up);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, buffer(GL_SHADER_STORAGE_BUFFER, 32, nullptr, "points"));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, buffer(GL_SHADER_STORAGE_BUFFER, 32));
    kit.run([&](int) {
        dispatch(first);
        dispatch(second);
    });
}

PATIENT(feedback_loop) {
    GLuint chain = 0;
    glGenTextures(1, &chain);
    glBindTexture(GL_TEXTURE_2D, chain);
    glObjectLabel(GL_TEXTURE, chain, -1, "chain");
    glTexStorage2D(GL_TEXTURE_2D, 2, GL_RGBA8, 64, 64);
    if (kit.twin) glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    framebuffer({{GL_COLOR_ATTACHMENT0, chain}});
    glClear(GL_COLOR_BUFFER_BIT);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, chain, 1);
    const GLuint blur = program(kFullscreenVertex, kBlurFragment);
    kit.run([&](int) { draw_with(blur); });
}

PATIENT(foreign_framebuffer) {
    const GLuint color = texture(GL_RGBA8);
    make_current(kit, kit.another_context(kit.context));
    const GLuint foreign = framebuffer({{GL_COLOR_ATTACHMENT0, color}}, "scene");
    make_current(kit, kit.context);
    kit.run([&](int) {
        glBindFramebuffer(GL_FRAMEBUFFER, foreign);
        if (kit.twin) glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, color, 0);
        glClear(GL_COLOR_BUFFER_BIT);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glClear(GL_COLOR_BUFFER_BIT);
    });
}

PATIENT(foreign_vertex_array) {
    const GLuint triangle = program(kTriangleVertex, kColorFragment);
    GLuint array = 0;
    make_current(kit, kit.another_context(kit.context));
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    make_current(kit, kit.context);
    if (kit.twin) glGenVertexArrays(1, &array);
    kit.run([&](int) {
        glBindVertexArray(array);
        draw_with(triangle);
    });
}

PATIENT(unfenced_share) {
    const GLuint textured = program(kTriangleVertex, kCopyFragment);
    make_current(kit, kit.another_context(kit.context));
    const GLuint photo = texture(GL_RGBA8, 1, 1, "photo");
    // This fence is too early to help.
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, "rgba");
    if (kit.twin) fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    make_current(kit, kit.context);
    glWaitSync(fence, 0, GL_TIMEOUT_IGNORED);
    glBindTexture(GL_TEXTURE_2D, photo);
    kit.run([&](int) { draw_with(textured); });
}

/// The twin's other context updates a part of the atlas, which the draws need not be reading.
PATIENT(unfenced_update) {
    const GLuint textured = program(kTriangleVertex, kCopyFragment);
    const GLuint atlas = texture(GL_RGBA8, 2, 1, "atlas");
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE, "rgbargba");
    glFinish();
    EGLContext loader = kit.another_context(kit.context);
    kit.run([&](int) {
        make_current(kit, loader);
        glBindTexture(GL_TEXTURE_2D, atlas);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, kit.twin ? 1 : 2, 1, GL_RGBA, GL_UNSIGNED_BYTE, "rgbargba");
        make_current(kit, kit.context);
        draw_with(textured);
    });
}
