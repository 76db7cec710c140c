// Subjects whose payloads and notes are checked.

#include <cstdio>
#include <thread>
#include <vector>

#include "kit.h"

using namespace patient;

PATIENT(payloads) {
    GLuint names[2];
    glGenBuffers(2, names);
    const std::vector<unsigned char> data(2 << 20, 7);
    for (const GLenum target : {GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER}) {
        glBindBuffer(target, names[target == GL_ARRAY_BUFFER]);
        for (const GLsizeiptr size : {1024, 1025, 2 << 20}) glBufferData(target, size, data.data(), GL_STATIC_DRAW);
        glBufferSubData(target, 16, 3, "abc");
    }
    glBufferData(GL_ARRAY_BUFFER, 8, nullptr, GL_STATIC_DRAW);
    glObjectLabel(GL_BUFFER, names[0], 4, "mesh and more");
    glObjectLabel(GL_BUFFER, names[0], -1, nullptr);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 1, -1, "shadows");
    glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_MARKER, 1, GL_DEBUG_SEVERITY_LOW, 2, "hi!");
    glDeleteBuffers(2, names);
    glDeleteTextures(-1, names);

    const char* parts[] = {"one, ", "two and three"};
    const GLint lengths[] = {-1, 3};
    glShaderSource(glCreateShader(GL_VERTEX_SHADER), 2, parts, lengths);

    const float values[] = {0.5F, 1, 2, 3};
    glClearBufferfv(GL_COLOR, 0, values);
    glClearBufferfv(GL_DEPTH, 0, values);
    glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_MIN_LOD, values);
    glClearColor(0.25F, 0, 0, -1);
    glViewport(-3, 0, 1, 1);
    invalidate({GL_DEPTH, GL_STENCIL});
    invalidate({GL_DEPTH_ATTACHMENT});

    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    GLint value = 0;
    glGetSynciv(fence, GL_OBJECT_TYPE, 1, nullptr, &value);
    eglQuerySurface(kit.display, kit.surface, EGL_HEIGHT, &value);
    glUseProgram(program(kFullscreenVertex, kCopyFragment));
    const GLint unit = 3;
    glUniform1iv(0, 1, &unit);
    const GLint firsts[] = {0, 0};
    const GLsizei counts[] = {3, 6};
    extension<PFNGLMULTIDRAWARRAYSEXTPROC>("glMultiDrawArraysEXT")(GL_TRIANGLES, firsts, counts, 2);
}

PATIENT(imports) {
    auto* source = reinterpret_cast<EGLClientBuffer>(uintptr_t(texture(GL_RGBA8, 40, 30)));  // NOLINT(*-int-to-ptr)
    EGLImage image = eglCreateImage(kit.display, kit.context, EGL_GL_TEXTURE_2D, source, nullptr);
    for (const GLenum target : {GL_TEXTURE_2D, GL_TEXTURE_EXTERNAL_OES}) {
        glBindTexture(target, target);
        extension<PFNGLEGLIMAGETARGETTEXTURE2DOESPROC>("glEGLImageTargetTexture2DOES")(target, image);
    }
    renderbuffer(GL_RGB565, 1, 1);
    extension<PFNGLEGLIMAGETARGETRENDERBUFFERSTORAGEOESPROC>("glEGLImageTargetRenderbufferStorageOES")(GL_RENDERBUFFER,
                                                                                                       image);
    require(glGetError() == GL_NO_ERROR, "an import failed");
}

PATIENT(programs) {
    const GLuint name =
        program("layout(location = 2) in vec3 position; void main() { gl_Position = vec4(position, gl_VertexID); }", R"(
layout(binding = 4) uniform highp sampler2D maps[2];
layout(binding = 1, rgba8) uniform readonly highp image2D picture;
layout(binding = 3) uniform Tint { vec4 tint; };
layout(binding = 2) buffer Extra { vec4 extra; };
uniform vec2 uv;
out vec4 color;
void main() { color = texture(maps[0], uv) + texture(maps[1], uv) + imageLoad(picture, ivec2(0)) + tint + extra; })");
    std::thread([&] {
        eglMakeCurrent(kit.display, EGL_NO_SURFACE, EGL_NO_SURFACE, kit.another_context(kit.context));
        glUseProgram(name);
        eglReleaseThread();
    }).join();
    glUseProgram(name);
    glLinkProgram(name);
    const GLuint broken = glCreateProgram();
    glLinkProgram(broken);
    glUseProgram(broken);
}

PATIENT(client_vertices) {
    glUseProgram(program("layout(location = 1) in vec2 at; out vec2 uv; void main() { gl_Position = (uv = at).xyxy; }",
                         kColorFragment));
    const float vertices[][3] = {{0, 1, 9}, {2, 3, 9}, {4, 5, 9}, {6, 7, 9}, {}, {}, {}};
    glEnableVertexAttribArray(1);
    glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, sizeof vertices[0], vertices);
    // One array is disabled, and one is unused and points at nothing.
    glVertexAttribPointer(2, 2, GL_FLOAT, GL_FALSE, 0, vertices);
    glEnableVertexAttribArray(3);
    glVertexAttribPointer(3, 2, GL_FLOAT, GL_FALSE, 0, reinterpret_cast<void*>(0x10000));
    glDrawArrays(GL_TRIANGLES, 1, 3);
    const GLushort indices[] = {3, 0, 1, 1};
    glDrawElements(GL_TRIANGLE_STRIP, 4, GL_UNSIGNED_SHORT, indices);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 7);
}

PATIENT(surfaces) {
    eglSwapBuffers(kit.display, kit.surface);
    const EGLint size[] = {EGL_WIDTH, 8, EGL_HEIGHT, 4, EGL_NONE};
    eglMakeCurrent(kit.display, kit.surface, eglCreatePbufferSurface(kit.display, kit.config, size), kit.context);
    eglMakeCurrent(kit.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    glClearStencil(1);
    eglDestroyContext(kit.display, kit.context);
    eglTerminate(kit.display);
}

PATIENT(site) {
    glFinish();
    std::printf("%d\n", __LINE__ - 1);
}

PATIENT(threads) {
    const auto churn = [&] {
        eglMakeCurrent(kit.display, EGL_NO_SURFACE, EGL_NO_SURFACE, kit.another_context(kit.context));
        for (int round = 0; round < kit.frames; ++round) {
            const GLuint shader = glCreateShader(GL_VERTEX_SHADER);
            glClearStencil(round);
            glDeleteShader(shader);
        }
        eglReleaseThread();
    };
    std::thread threads[4];
    for (std::thread& thread : threads) thread = std::thread(churn);
    for (std::thread& thread : threads) thread.join();
}
