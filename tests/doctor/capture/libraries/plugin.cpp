// A library that links to the driver, in a program that does not.

#include <GLES3/gl3.h>
#include <dlfcn.h>

extern "C" void mark(int value) {
    glClearStencil(value);
}

extern "C" GLenum finish() {
    glFinish();
    return glGetError();
}

extern "C" int can_find(const char* name) {
    return dlsym(RTLD_DEFAULT, name) != nullptr;
}
