#pragma once

#include <memory>

#include "platform/egl_display.h"

namespace kachel {

/// What is current on a thread.
struct EglBinding {
    static EglBinding current(const EglLibrary& egl);
    Result<void> restore(const EglLibrary& egl) const;

    EGLDisplay display = EGL_NO_DISPLAY;
    EGLSurface draw = EGL_NO_SURFACE;
    EGLSurface read = EGL_NO_SURFACE;
    EGLContext context = EGL_NO_CONTEXT;
};

/// An OpenGL ES 3 context that Kachel owns. It asks to be told of resets, as all of a share group must.
class EglContext {
public:
    /// Without a `window_config`, it is for drawing to textures only.
    static Result<std::unique_ptr<EglContext>> create(std::shared_ptr<EglDisplay> display, EGLConfig window_config,
                                                      EGLContext share, bool debug);

    explicit EglContext(std::shared_ptr<EglDisplay> display) : display_(std::move(display)) {}
    EglContext(const EglContext&) = delete;
    EglContext& operator=(const EglContext&) = delete;
    ~EglContext();

    EGLContext handle() const { return handle_; }
    Result<void> make_current(EGLSurface window) const;
    /// Detaches the context from this thread, if it is current here.
    Result<void> release() const;

private:
    std::shared_ptr<EglDisplay> display_;
    EGLContext handle_ = EGL_NO_CONTEXT;
    EGLSurface placeholder_ = EGL_NO_SURFACE;  ///< Where a context cannot be current with no surface.
};

}  // namespace kachel
