#include "support/host_context.h"

#include "support/gpu.h"

namespace kachel::test {

HostContext::HostContext() : display_(*EglDisplay::open(*EglLibrary::load({}), {})) {
    const EglLibrary& egl = display_->egl();
    const EGLint wanted[] = {EGL_RENDERABLE_TYPE,
                             EGL_OPENGL_ES3_BIT,
                             EGL_SURFACE_TYPE,
                             EGL_PBUFFER_BIT,
                             EGL_ALPHA_SIZE,
                             8,
                             EGL_STENCIL_SIZE,
                             8,
                             EGL_DEPTH_SIZE,
                             24,
                             EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, kSize.width, EGL_HEIGHT, kSize.height, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE};
    EGLConfig config = nullptr;
    EGLint count = 0;
    egl.ChooseConfig(display_->handle(), wanted, &config, 1, &count);
    surface_ = egl.CreatePbufferSurface(display_->handle(), config, size);
    context_ = egl.CreateContext(display_->handle(), config, EGL_NO_CONTEXT, version);
    KACHEL_ASSERT(surface_ && context_, "the driver offers no pbuffer with depth and stencil");
    make_current(true);
    gl.load(egl).value();
}

HostContext::~HostContext() {
    make_current(false);
    display_->egl().DestroyContext(display_->handle(), context_);
    display_->egl().DestroySurface(display_->handle(), surface_);
}

void HostContext::make_current(bool current) const {
    EGLSurface surface = current ? surface_ : EGL_NO_SURFACE;
    display_->egl().MakeCurrent(display_->handle(), surface, surface, current ? context_ : EGL_NO_CONTEXT);
}

GLuint HostContext::make_framebuffer() const {
    GLuint framebuffer = 0;
    gl.GenFramebuffers(1, &framebuffer);
    gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (const auto& [point, format] :
         {std::pair{GL_COLOR_ATTACHMENT0, GL_RGBA8}, {GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8}}) {
        GLuint renderbuffer = 0;
        gl.GenRenderbuffers(1, &renderbuffer);
        gl.BindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
        gl.RenderbufferStorageMultisample(GL_RENDERBUFFER, 0, format, kSize.width, kSize.height);
        gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, renderbuffer);
    }
    return framebuffer;
}

}  // namespace kachel::test
