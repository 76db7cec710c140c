#pragma once

#include "gpu/gles/gl.h"
#include "platform/egl_display.h"

namespace kachel::test {

/// An application's own context, current while it lives. Its window is a pbuffer of `kSize`, RGBA8 and D24S8.
class HostContext {
public:
    HostContext();
    HostContext(const HostContext&) = delete;
    HostContext& operator=(const HostContext&) = delete;
    ~HostContext();

    void make_current(bool current) const;
    bool is_current() const { return display_->egl().GetCurrentContext() == context_; }
    /// A framebuffer object like the window, left bound.
    GLuint make_framebuffer() const;

    gles::Gl gl;

private:
    std::shared_ptr<EglDisplay> display_;
    EGLSurface surface_ = EGL_NO_SURFACE;
    EGLContext context_ = EGL_NO_CONTEXT;
};

}  // namespace kachel::test
