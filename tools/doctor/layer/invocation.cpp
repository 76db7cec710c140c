#include "layer/invocation.h"

#include <utility>

#include <pthread.h>

#include "layer/client_vertices.h"
#include "layer/interventions.h"
#include "layer/loader.h"
#include "layer/programs.h"
#include "layer/roles.h"
#include "layer/routes.h"
#include "layer/surfaces.h"
#include "layer/thread.h"
#include "stream/frame_clock.h"

namespace kachel::doctor::layer {
namespace {

[[gnu::constructor]] void follow_forks() {
    pthread_atfork(nullptr, nullptr, [] {
        restart_recording_in_child();
        forget_contexts_in_child();
    });
}

bool intervenes() {
    static const bool is_wanted = wants_interventions();
    return is_wanted;
}

bool is_to_be_recorded(Call call, const Thread& thread) {
    if (is_unobserved.load(std::memory_order_relaxed)) return false;
    if (!is_egl(call)) return thread.context != nullptr;
    const bool is_other_api = thread.binding && !thread.context;
    return !has_role(call, Silent) && !(is_other_api && is_swap(core_of(call)));
}

void prepare(const Invocation& call, Thread& thread) {
    const ErrnoKeeper errno_keeper;
    // An error of a function that has no wrapper, as when Qt tries one of desktop GL, is not this call's.
    if (thread.context) thread.context->errors.collect();
    if (intervenes()) before_call(core_of(call.call), call.words, next_ordinal());
    if (!has_role(call.call, Releases)) return;
    if (core_of(call.call) == Call::glDeleteProgram) forget_program(*thread.context, call.u32(0));
    forget_what_is_destroyed(call);
    announce_release(call, current_handles());
}

void finish_gl(const Invocation& call, Thread& thread) {
    Context& context = *thread.context;
    const Call core = core_of(call.call);
    const auto error = uint16_t(core == Call::glGetError ? GL_NO_ERROR : context.errors.collect());

    if (core == Call::glUseProgram && error != GL_CONTEXT_LOST) note_used_program(context, call.u32(0));
    if (core == Call::glUseProgramStages && error != GL_CONTEXT_LOST) note_used_program(context, call.u32(2));
    if (context.client_arrays != 0 && error == GL_NO_ERROR) note_client_vertices(context, call);
    const uint64_t ordinal = record_call(call, error);
    if (error == GL_NO_ERROR) {
        switch (core) {
            case Call::glLinkProgram:
            case Call::glProgramBinary: note_linked_program(context, call.u32(0)); break;
            case Call::glCreateShaderProgramv: note_linked_program(context, GLuint(call.result())); break;
            case Call::glVertexAttribPointer: follow_attribute_pointer(context, call); break;
            case Call::glViewport: note_resized_window(*thread.binding, call); break;
            default: break;
        }
    }
    if (intervenes()) after_call(core, call.words, ordinal, error);
}

void finish_egl(const Invocation& call, Thread& thread) {
    const Call core = core_of(call.call);
    const uint64_t ordinal = record_call(call, GL_NO_ERROR);
    follow_egl(call);
    if (thread.context && (is_swap(core) || core == Call::eglSurfaceAttrib)) note_surfaces(*thread.binding);
    if (intervenes()) after_call(core, call.words, ordinal, GL_NO_ERROR);
}

void wrap_proc_address(const Invocation& call) {
    const char* name = call.pointer<char>(0);
    void* address = call.pointer(1);
    const std::optional<Call> function = address && name ? function_named(name) : std::nullopt;
    if (!function) return;
    // The loader may have bound the driver's own table to the exported wrappers.
    void* own = is_in_layer(address) ? symbol_beside(call.function, name) : nullptr;
    call.result() = to_word(route_to(*function, own ? own : address));
}

void correct_egl_result(const Invocation& call, Thread& thread) {
    const int32_t kept_error = std::exchange(thread.kept_egl_error, 0);
    if (call.call == Call::eglGetError && kept_error != 0) call.result() = to_word(kept_error);
    if (call.call == Call::eglGetProcAddress) wrap_proc_address(call);
}

}  // namespace

void begin(Invocation& invocation) {
    const Call call = invocation.call;
    invocation.function = destinations[size_t(call)][invocation.route].load(std::memory_order_acquire);
    if (!invocation.function) {
        const ErrnoKeeper errno_keeper;
        invocation.function = link_route(call, invocation.site);
        if (!invocation.function) return;
    }

    // What the driver or a debug callback calls is deeper on the stack. A flag would stay set if a callback threw.
    Thread& thread = this_thread;
    const auto here = uintptr_t(&invocation);
    if (here < thread.outermost_call) return;
    thread.outermost_call = here;
    thread.is_in_egl = is_egl(call);
    invocation.is_outermost = true;

    invocation.is_recorded = is_to_be_recorded(call, thread);
    if (invocation.is_recorded) prepare(invocation, thread);
}

void end(Invocation& invocation) {
    Thread& thread = this_thread;
    const bool is_programs = invocation.is_outermost || !thread.is_in_egl;
    if (invocation.call == Call::glGetError && thread.context && is_programs) {
        invocation.result() = thread.context->errors.hand_over(GLenum(invocation.result()));
    }
    const ErrnoKeeper errno_keeper;
    if (is_egl(invocation.call)) {
        if (is_programs) correct_egl_result(invocation, thread);
        // Kept errors belong to their context also when the doctor is gone.
        if (invocation.is_outermost && !invocation.is_recorded) follow_egl(invocation);
        if (invocation.is_recorded) finish_egl(invocation, thread);
    } else if (invocation.is_recorded && thread.context) {
        finish_gl(invocation, thread);
    }
    if (!invocation.is_outermost) return;
    thread.outermost_call = 0;
    thread.is_in_egl = false;
}

}  // namespace kachel::doctor::layer
