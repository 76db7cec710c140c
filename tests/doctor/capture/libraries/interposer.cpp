// Another tool's preloaded library. It would call itself for ever if RTLD_NEXT lost its meaning.

#include <cstdio>

#include <GLES3/gl3.h>
#include <dlfcn.h>
#include <unistd.h>

extern "C" void glClearStencil(GLint s) {
    std::printf("interposed %d\n", s);
    glFlush();
    reinterpret_cast<PFNGLCLEARSTENCILPROC>(dlsym(RTLD_NEXT, "glClearStencil"))(s);
}

extern "C" uid_t geteuid() noexcept {
    return reinterpret_cast<uid_t (*)()>(dlsym(RTLD_NEXT, "geteuid"))();
}
