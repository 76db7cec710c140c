#include "proof/recorded_surfaces.h"

#include "stream/api.h"
#include "stream/frame_clock.h"
#include "stream/notes.h"

namespace kachel::doctor {

uint64_t RecordedSurfaces::id_of(uint64_t handle) {
    if (handle == 0) return 0;
    const auto [entry, is_new] = ids_.try_emplace(handle, last_id_ + 1);
    last_id_ += is_new;
    return entry->second;
}

void RecordedSurfaces::follow_replacement(const Record& call) {
    if (call.call == Call::eglMakeCurrent) ids_[call.word(1)] = current(call.thread).surface;
    if (call.call == Call::eglDestroySurface) ids_.erase(call.word(1));
}

RecordCopy RecordedSurfaces::restore_call(const Record& call) {
    RecordCopy restored(call);
    if (call.call == Call::eglMakeCurrent) {
        current_contexts_[call.thread] = call.word(3);
        current(call.thread).surface = restored.word(1) = id_of(call.word(1));
        restored.word(2) = id_of(call.word(2));
    } else if (is_swap(call.call)) {
        restored.word(1) = id_of(call.word(1));
    } else if (call.call == Call::eglDestroySurface) {
        surfaces_.erase(restored.word(1) = id_of(call.word(1)));
        ids_.erase(call.word(1));
    } else if (call.call == Call::eglCreateContext) {
        contexts_.erase(call.result());
    }
    return restored;
}

RecordCopy RecordedSurfaces::restore_note(const Record& note) {
    using surface_note::Word;
    RecordCopy restored(note);
    Surface& surface = surfaces_[restored.word(Word::Surface) = id_of(note.word(Word::Surface))];
    surface.replayed_size = {note.i32(Word::Width), note.i32(Word::Height)};
    if (surface.size.empty()) surface.size = surface.replayed_size;
    restored.word(Word::Width) = surface.size.width;
    restored.word(Word::Height) = surface.size.height;
    restored.word(Word::IsWindow) = recording_.has_window;
    restored.word(Word::IsPreserved) = recording_.preserves_window;
    if (recording_.surface_format) {  // This driver may have fewer.
        restored.word(Word::Samples) =
            std::max(note.i32(Word::Samples), recording_.surface_format->values[SurfaceFormat::Samples]);
    }
    return *(surface.note = restored);
}

std::optional<RecordCopy> RecordedSurfaces::resize(uint64_t id, Size size, uint32_t thread) {
    Surface& surface = surfaces_[id];
    if (!surface.note || size.empty() || size == surface.size) return {};
    surface.size = size;
    surface.note->word(surface_note::Width) = size.width;
    surface.note->word(surface_note::Height) = size.height;
    surface.note->record().thread = thread;
    return surface.note;
}

std::optional<RecordCopy> RecordedSurfaces::follow(const Record& call, bool is_fake) {
    const Call core = core_of(call.call);
    const bool is_blit = core == Call::glBlitFramebuffer;
    if (core == Call::glBindFramebuffer && call.u32(0) != GL_READ_FRAMEBUFFER) {
        current(call.thread).draws_to_surface = call.u32(1) == 0;
    } else if (core == Call::glViewport) {
        Context& context = current(call.thread);
        context.viewport_reach = {int(call.word(0) + call.word(2)), int(call.word(1) + call.word(3))};
        // This is how apitrace states the size of a context's first surface.
        if (is_fake) return resize(context.surface, context.viewport_reach, call.thread);
    } else if (is_blit || is_draw(core)) {
        const Context& context = current(call.thread);
        if (!context.draws_to_surface) return {};
        const Surface& surface = surfaces_[context.surface];
        const Size reach = is_blit ? Size{std::max(call.i32(4), call.i32(6)), std::max(call.i32(5), call.i32(7))}
                                   : context.viewport_reach;
        const Size size{std::max(surface.size.width, std::min(reach.width, surface.replayed_size.width)),
                        std::max(surface.size.height, std::min(reach.height, surface.replayed_size.height))};
        return resize(context.surface, size, call.thread);
    }
    return {};
}

}  // namespace kachel::doctor
