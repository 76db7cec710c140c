#pragma once

#include <memory>
#include <optional>
#include <string>

#include "gpu/gles/framebuffers.h"
#include "gpu/gles/state_cache.h"
#include "gpu/program_cache.h"
#include "kachel/gpu/device.h"
#include "platform/egl_context.h"
#include "platform/egl_window.h"

namespace kachel::gles {

/// What a device's contexts have in common. It does not change once the first has started.
struct Setup {
    DeviceOptions options;
    std::shared_ptr<const EglLibrary> egl;
    std::shared_ptr<EglDisplay> display;  ///< Null in a host's context.
    Gl gl;
    Driver driver;
    std::optional<ProgramCache> program_cache;
};

/// A GL context, Kachel's own or the host's, and all that GL does not share: state, framebuffers, queries.
class Context {
public:
    Context(const Setup& setup, Records& records, EglWindow* window);
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context();

    /// Makes the EGL context, or takes the host's current one. The names of any earlier one are forgotten.
    Result<void> create(EGLContext share, uint64_t generation);
    /// Forgets the EGL context and its names, without deleting any.
    void abandon();
    bool is_of(uint64_t generation) const { return handle_ != EGL_NO_CONTEXT && generation_ == generation; }
    EGLContext handle() const { return handle_; }
    bool is_current() const { return setup_.egl->GetCurrentContext() == handle_; }
    bool is_host() const { return !setup_.display; }

    /// GL may be called between `bind` and `unbind`, which nest. Whatever was current before is put back, but with
    /// nothing to put back a window's context stays: switching costs a flush.
    Result<void> bind();
    /// Another `bind` of a context that is bound.
    void hold() { ++depth_; }
    void unbind();
    void leave_thread();
    /// Sets up a new context, and deletes what was released while another was current.
    void catch_up();

    /// Call it before destroying a context whose share group lives on.
    void delete_framebuffers();

    bool was_reset() const;
    Result<void> swap();
    void release_query(GLuint name) { released_queries_.push_back(name); }

    const Gl& gl() const { return setup_.gl; }
    const Driver& driver() const { return setup_.driver; }
    const EglDisplay* display() const { return setup_.display.get(); }
    const ProgramCache* program_cache() const { return setup_.program_cache ? &*setup_.program_cache : nullptr; }
    StateCache& state() { return state_; }
    Framebuffers& framebuffers() { return framebuffers_; }
    void label(GLenum kind, GLuint name, const std::string& text) const;

private:
    /// What a host finds as it left it.
    struct HostState {
        GLint read_framebuffer = 0;
        GLint draw_framebuffer = 0;
        GLint viewport[4] = {};
    };

    Result<void> make_current();
    Result<void> closing_lost_surface(Result<void> result);
    bool reports_messages() const { return setup_.options.debug && driver().debug_output; }
    void establish_baseline();
    void take_from_host();
    void hand_back_to_host();

    const Setup& setup_;
    const Gl& gl_;
    EglWindow* window_;
    std::unique_ptr<EglContext> owned_;
    EGLContext handle_ = EGL_NO_CONTEXT;
    uint64_t generation_ = 0;
    StateCache state_;
    Framebuffers framebuffers_;
    std::vector<GLuint> released_queries_;
    GLuint vertex_array_ = 0;
    int depth_ = 0;
    EglBinding displaced_;
    HostState host_;
};

}  // namespace kachel::gles
