// Subjects that print all that they can observe, which must be the same under the layer.

#include <cerrno>
#include <cstdio>
#include <random>
#include <stdexcept>
#include <string>

#include <dlfcn.h>

#include "kit.h"

using namespace patient;

namespace {

void print_message(GLenum, GLenum type, GLuint, GLenum, GLsizei, const GLchar* message, const void*) {
    if (type != GL_DEBUG_TYPE_ERROR) return;
    GLint program = 0;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    std::printf("%s, with program %d\n", message, program);
}

void listen(GLDEBUGPROC callback) {
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(callback, nullptr);
}

void print_picture() {
    std::string pixels(4 * kWidth * kHeight, '\0');
    glReadPixels(0, 0, kWidth, kHeight, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    std::printf("picture %zx\n", std::hash<std::string>()(pixels));
}

}  // namespace

PATIENT(mistakes) {
    listen(print_message);
    extension<PFNEGLDEBUGMESSAGECONTROLKHRPROC>("eglDebugMessageControlKHR")(
        [](EGLenum error, const char* function, EGLint, EGLLabelKHR, EGLLabelKHR, const char*) {
            std::printf("%s %x\n", function, error);
        },
        nullptr);
    const char* vertex =
        "layout(location = 0) in vec2 at; out vec2 uv; void main() { gl_Position = vec4(uv = at, 0, 1); }";
    const GLuint programs[] = {program(vertex, kColorFragment), program(vertex, kCopyFragment), glCreateProgram(), 99};
    std::mt19937 random(1);
    float corners[6] = {};
    glUseProgram(programs[0]);
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    glClear(GL_COLOR_BUFFER_BIT);
    for (int step = 0; step < 600; ++step) {
        switch (random() % 11) {
            case 0: glEnable(1); break;
            case 1: glViewport(0, 0, -1, 1); break;
            case 2: glUniform1i(500, 0); break;
            case 3: glUseProgram(programs[random() % 4]); break;
            case 4: glLinkProgram(programs[random() % 16 == 0 ? 1 : 2]); break;
            case 5:
                for (float& corner : corners) corner = float(random() % 200) / 100 - 1;
                glDrawArrays(GL_TRIANGLES, 0, 3);
                break;
            case 6: eglSurfaceAttrib(kit.display, kit.surface, 1, 1); break;
            case 7: eglMakeCurrent(kit.display, kit.surface, kit.surface, kit.context); break;
            case 8: std::printf("EGL %x\n", eglGetError()); break;
            default: std::printf("GL %x\n", glGetError()); break;
        }
    }
    print_picture();

    eglDestroySurface(kit.display, kit.surface);
    eglSwapBuffers(kit.display, kit.surface);
    std::printf("EGL %x\n", eglGetError());
}

PATIENT(errors_of_two_contexts) {
    glEnable(1);
    eglMakeCurrent(kit.display, kit.surface, kit.surface, kit.another_context(EGL_NO_CONTEXT));
    std::printf("%x\n", glGetError());
    eglMakeCurrent(kit.display, kit.surface, kit.surface, kit.context);
    std::printf("%x\n", glGetError());
}

PATIENT(desktop_function) {
    extension<void (*)(GLenum)>("glMatrixMode")(0);
    glClearStencil(1);
    std::printf("%x\n", glGetError());
}

/// Fills the ring several times over, which takes the layer through its system calls.
PATIENT(keeps_errno) {
    int changes = 0;
    for (int call = 0; call < 300'000; ++call) {
        errno = EDOM;
        glDepthMask(GL_TRUE);
        changes += errno != EDOM;
    }
    std::printf("%d\n", changes);
}

PATIENT(throwing_callback) {
    listen([](GLenum, GLenum, GLuint, GLenum, GLsizei, const GLchar* message, const void*) {
        throw std::runtime_error(message);
    });
    try {
        [] { glEnable(1); }();
    } catch (const std::runtime_error& error) {
        std::puts(error.what());
    }
    glClearStencil(1);
}

PATIENT(lookups) {
    int mark = 0;
    for (void* handle : {RTLD_DEFAULT, RTLD_NEXT, dlopen(nullptr, RTLD_LAZY)}) {
        for (const char* name : {"glClearStencil", "glDrawMeshTasksNV", "glNothing", "geteuid"}) {
            const bool is_found = dlsym(handle, name) != nullptr;
            std::printf("%s %d %d\n", name, is_found, dlerror() != nullptr);
        }
        reinterpret_cast<PFNGLCLEARSTENCILPROC>(dlsym(handle, "glClearStencil"))(++mark);
        reinterpret_cast<unsigned (*)()>(dlsym(handle, "geteuid"))();
    }
    extension<PFNGLCLEARSTENCILPROC>("glClearStencil")(++mark);
    glClearStencil(++mark);
}
