#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <optional>
#include <unordered_set>

#include "layer/gl_errors.h"
#include "layer/recorder.h"
#include "stream/notes.h"

/// The little that the layer knows of EGL's objects.
namespace kachel::doctor::layer {

struct ShareGroup {
    std::mutex mutex;
    std::unordered_set<GLuint> undescribed_programs;  ///< Linked, and not used since.
    std::atomic<bool> has_undescribed_programs{false};
};

struct Context {
    std::shared_ptr<ShareGroup> group;
    bool was_current = false;
    int version = 0;  ///< 31 for OpenGL ES 3.1. 0 for what is not recorded.
    GlErrors errors;
    uint32_t client_arrays = 0;  ///< The attributes that have been pointed at client memory.
};

struct SurfaceKind {
    EGLConfig config;
    bool is_window;
};

/// What a thread has current.
struct Binding {
    struct Side {
        EGLSurface surface;
        std::array<uint64_t, surface_note::Count> noted = {};
    };

    std::shared_ptr<Context> context;
    EGLContext handle;
    EGLDisplay display;
    Side draw, read;
    std::array<int32_t, 2> last_viewport = {};  ///< The last size that made the layer ask for the window's.
};

Handles current_handles();
/// None if it has been destroyed.
std::optional<SurfaceKind> find_surface(EGLDisplay display, EGLSurface surface);

/// Before an EGL call: once it is made, another thread can be given the same handles.
void forget_what_is_destroyed(const Invocation& call);
/// After an EGL call's record.
void follow_egl(const Invocation& call);

/// A driver's objects do not survive a fork.
void forget_contexts_in_child();

}  // namespace kachel::doctor::layer
