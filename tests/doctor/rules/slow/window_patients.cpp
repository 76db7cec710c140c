#include "offscreen.h"
// Its macros clash with ordinary names, so it comes last.
#include <X11/Xlib.h>

using namespace patient;

namespace {

/// Moves the kit to an X11 window.
void open_window(Kit& kit, bool is_preserved, EGLint samples = 0) {
    Display* x11 = XOpenDisplay(nullptr);
    require(x11 != nullptr, "no X display");
    kit.display = eglGetPlatformDisplay(EGL_PLATFORM_X11_KHR, x11, nullptr);
    require(eglInitialize(kit.display, nullptr, nullptr), "no EGL display on X11");
    const EGLint kind = EGL_WINDOW_BIT | (is_preserved ? EGL_SWAP_BEHAVIOR_PRESERVED_BIT : 0);
    const EGLint wanted[] = {EGL_SURFACE_TYPE,
                             kind,
                             EGL_RENDERABLE_TYPE,
                             EGL_OPENGL_ES3_BIT,
                             EGL_DEPTH_SIZE,
                             24,
                             EGL_STENCIL_SIZE,
                             8,
                             EGL_SAMPLES,
                             samples,
                             EGL_NONE};
    EGLint count = 0;
    require(eglChooseConfig(kit.display, wanted, &kit.config, 1, &count) && count == 1, "no config for a window");
    Window window = XCreateSimpleWindow(x11, DefaultRootWindow(x11), 0, 0, kWidth, kHeight, 0, 0, 0);
    XMapWindow(x11, window);
    kit.surface = eglCreatePlatformWindowSurface(kit.display, kit.config, &window, nullptr);
    kit.context = kit.another_context(EGL_NO_CONTEXT);
    require(eglMakeCurrent(kit.display, kit.surface, kit.surface, kit.context), "no context on the window");
    const EGLint behavior = is_preserved ? EGL_BUFFER_PRESERVED : EGL_BUFFER_DESTROYED;
    require(eglSurfaceAttrib(kit.display, kit.surface, EGL_SWAP_BEHAVIOR, behavior), "no such swap behaviour");
}

}  // namespace

/// The twin's window is not preserved, so what it loads is undefined.
PATIENT(window_with_no_clear) {
    open_window(kit, !kit.twin);
    const GLuint triangle = program(kTriangleVertex, kColorFragment);
    kit.run([&](int) { draw_with(triangle); });
}

PATIENT(window_depth_with_no_clear) {
    open_window(kit, false);
    const GLuint triangle = program(kTriangleVertex, kColorFragment);
    glEnable(GL_DEPTH_TEST);
    kit.run([&](int) {
        kit.twin ? Offscreen::clear() : glClear(GL_COLOR_BUFFER_BIT);
        draw_with(triangle);
    });
}

PATIENT(multisampled_window) {
    open_window(kit, false, 4);
    const GLuint triangle = program(kTriangleVertex, kColorFragment);
    kit.run([&](int) {
        glClear(GL_COLOR_BUFFER_BIT);
        draw_with(triangle);
    });
}

PATIENT(window_that_never_swaps) {
    open_window(kit, false);
    const Offscreen frame;
    for (int number = 0; number < kit.frames; ++number) {
        frame.render();
        glFinish();
    }
}
