// A driver that can be held inside a call, and whose context can be lost.

#include <atomic>
#include <cstdio>
#include <string>
#include <thread>

#include <EGL/egl.h>
#include <GLES3/gl32.h>
#include <dlfcn.h>

namespace {

std::atomic<bool> is_holding{false};
std::atomic<bool> is_held{false};
bool is_lost = false;

void stay_if_held() {
    if (!is_holding || is_held.exchange(true)) return;
    while (is_holding) std::this_thread::yield();
    is_held = false;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

/// The next call that can be held has its effect, and then stays in the driver.
void hold() {
    is_holding = true;
}

void wait_until_held() {
    while (!is_held) std::this_thread::yield();
}

void let_go() {
    is_holding = false;
}

void lose_context() {
    is_lost = true;
}

EGLBoolean eglMakeCurrent(EGLDisplay, EGLSurface, EGLSurface, EGLContext) {
    stay_if_held();
    return EGL_TRUE;
}

EGLint eglGetError() {
    return EGL_SUCCESS;
}

const char* eglQueryString(EGLDisplay, EGLint) {
    return "";
}

const GLubyte* glGetString(GLenum name) {
    return reinterpret_cast<const GLubyte*>(name == GL_VERSION ? "OpenGL ES 2.0" : "mock");
}

GLenum glGetError() {
    return is_lost ? GL_CONTEXT_LOST : GL_NO_ERROR;
}

void glGetIntegerv(GLenum, GLint*) {}
void glLinkProgram(GLuint) {}
void glUseProgram(GLuint) {}

void glClearStencil(GLint value) {
    std::printf("mock %d\n", value);
}

void glGenTextures(GLsizei, GLuint* names) {
    names[0] = 1;
}

void glDeleteTextures(GLsizei, const GLuint*) {
    stay_if_held();
}

void glFinish() {
    stay_if_held();
}

/// The loader binds these addresses to the first library that exports the names, as with some real drivers.
__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char* name) {
    using Function = __eglMustCastToProperFunctionPointerType;
    if (name == std::string("glClearStencil")) return reinterpret_cast<Function>(glClearStencil);
    Dl_info self;
    dladdr(&is_lost, &self);
    return reinterpret_cast<Function>(dlsym(dlopen(self.dli_fname, RTLD_LAZY), name));
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
