#include "layer/contexts.h"

#include <cstdio>
#include <map>
#include <string>
#include <utility>

#include "layer/driver.h"
#include "layer/driver_table.h"
#include "layer/per_process.h"
#include "layer/queries.h"
#include "layer/surfaces.h"
#include "layer/thread.h"

namespace kachel::doctor::layer {
namespace {

/// EGL objects of one kind, by display and handle.
template <class T>
class Registry {
public:
    void add(EGLDisplay display, void* handle, T object) {
        const std::lock_guard lock(mutex_);
        displays_[display].insert_or_assign(handle, std::move(object));
    }
    std::optional<T> find(EGLDisplay display, void* handle) {
        const std::lock_guard lock(mutex_);
        const auto& objects = displays_[display];
        const auto found = objects.find(handle);
        return found == objects.end() ? std::nullopt : std::optional(found->second);
    }
    void remove(EGLDisplay display, void* handle) {
        const std::lock_guard lock(mutex_);
        displays_[display].erase(handle);
    }
    void remove_all(EGLDisplay display) {
        const std::lock_guard lock(mutex_);
        displays_.erase(display);
    }

private:
    std::mutex mutex_;
    std::map<EGLDisplay, std::map<void*, T>> displays_;
};

PerProcess<Registry<std::shared_ptr<Context>>> contexts;
PerProcess<Registry<SurfaceKind>> surfaces;

std::shared_ptr<Context> add_context(EGLDisplay display, EGLContext handle, EGLContext shared) {
    const auto other = contexts->find(display, shared);
    auto context = std::make_shared<Context>();
    context->group = other ? (*other)->group : std::make_shared<ShareGroup>();
    contexts->add(display, handle, context);
    return context;
}

void add_surface(const Invocation& call, int config_argument, bool is_window) {
    surfaces->add(call.pointer(0), call.pointer(call.word_count - 1), {call.pointer(config_argument), is_window});
}

/// Finds out what a context is, the first time that it is current.
void meet(const Binding& binding) {
    Context& context = *binding.context;
    context.was_current = true;
    const std::string version = gl_string(GL_VERSION);
    int major = 0;
    int minor = 0;
    // OpenGL ES 1 calls itself "OpenGL ES-CM".
    if (std::sscanf(version.c_str(), "OpenGL ES %1d.%1d", &major, &minor) != 2 || major < 2) return;
    context.version = 10 * major + minor;

    const std::string renderer = gl_string(GL_RENDERER);
    context.errors = GlErrors(KACHEL_REAL(glGetError), renderer.rfind("ANGLE", 0) == 0);
    const char* egl_extensions = KACHEL_REAL(eglQueryString)(binding.display, EGL_EXTENSIONS);
    const std::string lines =
        renderer + '\n' + version + '\n' + gl_string(GL_EXTENSIONS) + '\n' + (egl_extensions ? egl_extensions : "");
    const uint64_t words[driver_note::Count] = {to_word(binding.handle)};
    write_record(Call::DriverNote, words, as_bytes(lines));
}

void unbind() {
    delete std::exchange(this_thread.binding, nullptr);
    this_thread.context = nullptr;
}

void bind(const Invocation& make_current) {
    EGLDisplay display = make_current.pointer(0);
    EGLContext handle = make_current.pointer(3);
    Thread& thread = this_thread;
    std::shared_ptr<Context> context = contexts->find(display, handle).value_or(nullptr);
    // A context that is destroyed lives on while it is current.
    if (!context && thread.binding && thread.binding->handle == handle) context = thread.binding->context;
    unbind();
    if (handle == EGL_NO_CONTEXT) return;
    if (!context) context = add_context(display, handle, EGL_NO_CONTEXT);

    thread.driver = Driver::with(make_current.function);
    thread.binding = new Binding{context, handle, display, {make_current.pointer(1)}, {make_current.pointer(2)}};
    if (!context->was_current) meet(*thread.binding);
    if (context->version == 0) return;
    thread.context = context.get();
    note_surfaces(*thread.binding);
}

}  // namespace

Handles current_handles() {
    const Binding* binding = this_thread.binding;
    if (!binding) return {};
    return {to_word(binding->handle), to_word(binding->draw.surface), to_word(binding->read.surface)};
}

std::optional<SurfaceKind> find_surface(EGLDisplay display, EGLSurface surface) {
    return surfaces->find(display, surface);
}

void forget_what_is_destroyed(const Invocation& call) {
    if (call.call == Call::eglDestroyContext) contexts->remove(call.pointer(0), call.pointer(1));
    if (call.call == Call::eglDestroySurface) surfaces->remove(call.pointer(0), call.pointer(1));
    if (call.call != Call::eglTerminate) return;
    contexts->remove_all(call.pointer(0));
    surfaces->remove_all(call.pointer(0));
}

void follow_egl(const Invocation& call) {
    if (call.word_count == 0 || call.result() == 0) return;
    switch (core_of(call.call)) {
        case Call::eglCreateContext: add_context(call.pointer(0), call.pointer(4), call.pointer(2)); break;
        case Call::eglCreateWindowSurface:
        case Call::eglCreatePlatformWindowSurface:
        case Call::eglCreateStreamProducerSurfaceKHR: add_surface(call, 1, true); break;
        case Call::eglCreatePbufferSurface:
        case Call::eglCreatePixmapSurface:
        case Call::eglCreatePixmapSurfaceHI:
        case Call::eglCreatePlatformPixmapSurface: add_surface(call, 1, false); break;
        case Call::eglCreatePbufferFromClientBuffer: add_surface(call, 3, false); break;
        case Call::eglMakeCurrent: bind(call); break;
        case Call::eglReleaseThread: unbind(); break;
        default: break;
    }
}

void forget_contexts_in_child() {
    unbind();
    contexts.abandon();
    surfaces.abandon();
}

}  // namespace kachel::doctor::layer
