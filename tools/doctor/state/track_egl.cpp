#include <algorithm>

#include "state/storage_changes.h"
#include "state/synchronization.h"

namespace kachel::doctor {
namespace {

using Kind = Synchronize::Kind;

template <class Map, class Predicate>
void erase_if(Map& map, Predicate is_unwanted) {
    for (auto entry = map.begin(); entry != map.end();)
        entry = is_unwanted(entry->second) ? map.erase(entry) : std::next(entry);
}

void attach_surface(Framebuffer& framebuffer, const Surface* surface) {
    framebuffer.attachments = {};
    framebuffer.target.reset();
    if (!surface) return;
    framebuffer.attachments[0].storage = surface->color;
    if (const std::shared_ptr<Storage>& planes = surface->depth_stencil) {
        if (planes->format->has_depth) framebuffer.attachments[kDepthSlot].storage = planes;
        if (planes->format->has_stencil) framebuffer.attachments[kStencilSlot].storage = planes;
    }
}

Surface* surface_named(ProcessState& process, uint64_t handle) {
    const auto found = process.surfaces.find(handle);
    return found == process.surfaces.end() ? nullptr : &found->second;
}

void attach_surfaces(ProcessState& process, ContextState& gl) {
    attach_surface(*gl.default_draw_framebuffer, surface_named(process, gl.draw_surface));
    attach_surface(*gl.default_read_framebuffer, surface_named(process, gl.read_surface));
}

void make_current(ProcessState& process, const Record& call, const Origin& origin, uint64_t handle) {
    const auto next = process.contexts.find(handle);
    ContextState* wanted = next == process.contexts.end() ? nullptr : next->second.get();
    if (ContextState* gl = find_in(process.current, call.thread)) {
        if (gl == wanted && gl->draw_surface == call.word(1) && gl->read_surface == call.word(2)) return;
        if (gl->is_es) synchronize({process, *gl, call, origin}, Kind::Release);
        gl->draw_surface = gl->read_surface = 0;
        attach_surfaces(process, *gl);
        process.current.erase(call.thread);
    }
    if (!wanted) return;
    process.current[call.thread] = next->second;
    wanted->draw_surface = call.word(1);
    wanted->read_surface = call.word(2);
    attach_surfaces(process, *wanted);
}

void take_driver_note(ContextState& gl, std::string_view text) {
    const auto next_line = [&] {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(text.size(), line.size() + 1));
        return std::string(line);
    };
    gl.is_es = true;
    gl.renderer = next_line();
    gl.version = next_line();
    gl.extensions = ' ' + next_line() + ' ';
    gl.extensions += next_line() + ' ';
}

GLenum color_format(const Record& note) {
    const uint32_t red = note.u32(surface_note::Red);
    const uint32_t alpha = note.u32(surface_note::Alpha);
    if (red == 16) return GL_RGBA16F;
    if (red == 10) return alpha ? GL_RGB10_A2 : GL_RGB10_EXT;
    if (red == 5) return alpha ? GL_RGB5_A1 : GL_RGB565;
    return red == 4 ? GL_RGBA4 : alpha ? GL_RGBA8 : GL_RGB8;
}

GLenum depth_stencil_format(const Record& note) {
    const uint32_t depth = note.u32(surface_note::Depth);
    if (note.u32(surface_note::Stencil)) return depth ? GL_DEPTH24_STENCIL8 : GL_STENCIL_INDEX8;
    return depth == 0    ? 0
           : depth == 16 ? GL_DEPTH_COMPONENT16
           : depth == 24 ? GL_DEPTH_COMPONENT24
                         : GL_DEPTH_COMPONENT32_OES;
}

void take_surface_note(Step& step) {
    const Record& note = step.call;
    ContextState& gl = step.gl;
    Surface& surface = step.process.surfaces[note.word(surface_note::Surface)];
    surface.display = gl.display;
    const Size size = bounded(Size{note.i32(surface_note::Width), note.i32(surface_note::Height)});
    const bool is_window = note.word(surface_note::IsWindow) != 0;
    const auto update = [&](std::shared_ptr<Storage>& storage, GLenum format, const char* part) {
        if (format == 0 || (storage && storage->size() == size)) return;
        if (!storage) storage = step.process.make<Storage>(Object::Kind::Surface, 0, step.origin, gl.id);
        storage->label = std::string("the window's ") + part;
        storage->is_window = is_window;
        allocate(step, *storage, {format_of(format), size, 1, 1, note.i32(surface_note::Samples)});
    };
    update(surface.color, color_format(note), "colour");
    update(surface.depth_stencil, depth_stencil_format(note), "depth");
    surface.color->is_copied_by_swaps = is_window && note.word(surface_note::IsPreserved) != 0;
    surface.color->is_preserved = surface.has_age || surface.color->is_copied_by_swaps;
    attach_surfaces(step.process, gl);
    if (note.word(surface_note::Surface) == gl.draw_surface && !std::exchange(gl.has_had_surface, true))
        gl.viewport = gl.scissor = Rect::covering(size);
}

void swap(Step& step) {
    if (step.call.word(1) != step.gl.draw_surface) return;
    const Framebuffer& framebuffer = *step.gl.default_draw_framebuffer;
    auto event = step.event<Synchronize>();
    event.kind = Kind::Swap;
    event.surface = step.process.target(framebuffer);
    const Storage* color = event.color = framebuffer.attachments[0].storage.get();
    step.process.tell(&Observer::on_synchronize, event);
    step.gl.damage.clear();

    // A pbuffer keeps its contents. One that is swapped stands in for a window, so its depth is taken as lost.
    const bool keeps_color = color && (!color->is_window || color->is_preserved);
    set_contents(framebuffer, *event.surface, keeps_color ? kDepthStencil : kDepthStencil | kColors,
                 {Contents::State::Swapped, step.origin});
}

void set_damage(Step& step) {
    const Span<const Rect> rectangles = step.call.payload<Rect>();
    step.gl.damage.clear();
    for (const Rect rectangle : rectangles) step.gl.damage.push_back(bounded(rectangle));
}

void export_image(ProcessState& process, const Record& call) {
    const ContextState* gl = find_in(process.contexts, call.word(1));
    if (!gl) return;
    const bool is_renderbuffer = call.u32(2) == EGL_GL_RENDERBUFFER;
    if (Storage* storage = find_in(is_renderbuffer ? gl->shared->renderbuffers : gl->shared->textures, call.u32(3)))
        share_storage(process, *storage);
}

/// Those that need a current context to mean anything.
void track_in_context(Step step) {
    const Record& call = step.call;
    switch (core_of(call.call)) {
        case Call::SurfaceNote: return take_surface_note(step);
        case Call::eglSwapBuffers:
        case Call::eglSwapBuffersWithDamageEXT:
        case Call::eglSwapBuffersWithDamageKHR: return swap(step);
        case Call::eglSetDamageRegionKHR: return set_damage(step);
        case Call::eglWaitClient:
        case Call::eglWaitGL: return synchronize(step, Kind::Finish);
        case Call::eglCreateSync: return make_fence(step);
        case Call::eglWaitSync: return wait_on_server(step, call.word(1));
        case Call::eglClientWaitSync:
            return look_at_fence(step, call.word(1), call.word(3) != 0, call.result() == EGL_CONDITION_SATISFIED,
                                 call.u32(2));
        default: return;
    }
}

}  // namespace

void track_egl(ProcessState& process, const Record& call, const Origin& origin) {
    ContextState* gl = find_in(process.current, call.thread);
    switch (core_of(call.call)) {
        case Call::eglCreateContext: {
            std::shared_ptr<ContextState> made = process.make_context(find_in(process.contexts, call.word(2)), origin);
            made->display = call.word(0);
            process.contexts[call.result()] = std::move(made);
            return;
        }
        case Call::eglDestroyContext: process.contexts.erase(call.word(1)); return;
        case Call::eglDestroySurface: process.surfaces.erase(call.word(1)); return;
        case Call::eglDestroySync: process.syncs.erase(call.word(1)); return;
        case Call::eglTerminate:
            erase_if(process.contexts, [&](const auto& context) { return context->display == call.word(0); });
            erase_if(process.surfaces, [&](const Surface& surface) { return surface.display == call.word(0); });
            return;
        case Call::eglMakeCurrent: return make_current(process, call, origin, call.word(3));
        case Call::eglReleaseThread: return make_current(process, call, origin, 0);
        case Call::eglCreateImage: return export_image(process, call);
        case Call::eglQuerySurface:
            if (Surface* surface = surface_named(process, call.word(1)); surface && call.u32(2) == EGL_BUFFER_AGE_EXT) {
                // The age is asked for after the swap that it looks back past.
                if (!std::exchange(surface->has_age, true))
                    surface->color->set_all_contents({Contents::State::Defined});
                surface->color->is_preserved = true;
            }
            return;
        case Call::DriverNote:
            if (gl) take_driver_note(*gl, call.text());
            return;
        default:
            if (gl && gl->is_es) track_in_context({process, *gl, call, origin});
    }
}

}  // namespace kachel::doctor
