#pragma once

#include <memory>
#include <string>

#include "gpu/gles/driver.h"
#include "gpu/gles/state_cache.h"
#include "kachel/gpu/device.h"
#include "platform/egl_context.h"

namespace kachel::gles {

/// A GL context, Kachel's own or the host's, with its functions and its cached state.
class Context {
public:
    static Result<std::unique_ptr<Context>> create(const DeviceOptions& options);
    static Result<std::unique_ptr<Context>> adopt_current(const DeviceOptions& options);

    Context(std::shared_ptr<const EglLibrary> egl, const DeviceOptions& options);
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context();

    /// GL may be called between `enter` and `leave`, which nest.
    Result<void> enter();
    void leave();

    /// Calls `work`, which returns a `Result`, inside the context.
    template <class Work>
    auto inside(Work work) -> decltype(work()) {
        KACHEL_TRY(enter());
        auto result = work();
        leave();
        return result;
    }

    const Gl& gl() const { return gl_; }
    const Driver& driver() const { return driver_; }
    StateCache& state() { return state_; }
    const Log& log() const { return log_; }
    void label(GLenum kind, GLuint name, const std::string& text) const;

private:
    /// What a host finds as it left it.
    struct HostState {
        GLint read_framebuffer = 0;
        GLint draw_framebuffer = 0;
        GLint viewport[4] = {};
    };

    Result<void> start(const DeviceOptions& options);
    void establish_baseline();
    void hand_back_to_host();

    std::shared_ptr<const EglLibrary> egl_;
    std::unique_ptr<EglContext> owned_;
    EGLContext handle_ = EGL_NO_CONTEXT;
    Log log_;
    Gl gl_;
    Driver driver_;
    StateCache state_;
    GLuint vertex_array_ = 0;
    bool reports_messages_ = false;
    int depth_ = 0;
    EglBinding displaced_;
    HostState host_;
};

}  // namespace kachel::gles
