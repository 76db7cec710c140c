// Preloaded, it stands in for a driver with EGL_KHR_partial_update that ignores the region, as one may.

#define EGL_EGLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>

extern "C" __attribute__((visibility("default"))) EGLBoolean eglSetDamageRegionKHR(EGLDisplay /*dpy*/,
                                                                                   EGLSurface /*surface*/,
                                                                                   EGLint* /*rects*/,
                                                                                   EGLint /*n_rects*/) {
    return EGL_TRUE;
}
