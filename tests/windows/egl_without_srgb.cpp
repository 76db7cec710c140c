// A libEGL that refuses sRGB windows, as many embedded drivers do. Every other function is found in the system's
// library, which this one depends on.
#include <dlfcn.h>

#define EGL_NO_X11
#include <EGL/egl.h>

EGLSurface eglCreateWindowSurface(EGLDisplay dpy, EGLConfig config, EGLNativeWindowType win,
                                  const EGLint* attrib_list) {
    const auto create =
        reinterpret_cast<PFNEGLCREATEWINDOWSURFACEPROC>(dlsym(dlopen("libEGL.so.1", RTLD_LAZY), __func__));
    for (const EGLint* pair = attrib_list; pair && pair[0] != EGL_NONE; pair += 2) {
        // With no config the real call fails too, and leaves an error for eglGetError.
        if (pair[0] == EGL_GL_COLORSPACE && pair[1] == EGL_GL_COLORSPACE_SRGB) config = nullptr;
    }
    return create(dpy, config, win, attrib_list);
}
