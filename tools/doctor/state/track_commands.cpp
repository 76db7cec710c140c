#include <algorithm>

#include "state/storage_changes.h"

namespace kachel::doctor {
namespace {

void apply_scissor(const Context& gl, Command& command) {
    if (gl.scissors) command.area = command.area.intersection(gl.scissor);
}

void clear(Step& step, Aspects named, const std::array<uint32_t, 4>& color, float depth, int stencil) {
    const ContextState& gl = step.gl;
    auto event = command_on<Clear>(step, *gl.draw_framebuffer);
    const Target& target = *event.target;
    apply_scissor(gl, event);
    for (const int slot : SlotsOf(named & target.draw_buffers)) {
        const int all = channels_of(target.images[slot]);
        const int written = gl.blending[slot].write_mask & all;
        if (written != 0) event.requested |= aspect_of(slot);
        if (written != 0 && written != all) event.masked |= aspect_of(slot);
    }
    if (gl.writes_depth) event.requested |= named & target.attached & kDepth;
    if (gl.stencil[0].write_mask != 0) event.requested |= named & target.attached & kStencil;
    if (gl.stencil[0].write_mask != 0xFF) event.masked |= event.requested & kStencil;
    if (event.requested == 0 || event.area.empty() || gl.discards_primitives) return;
    event.color = color;
    event.depth = depth;
    event.stencil = stencil;
    step.process.tell(&Observer::on_clear, event);
    set_contents(*gl.draw_framebuffer, target, event.requested, {Contents::State::Defined});
}

void clear_by_mask(Step& step) {
    const GLbitfield mask = step.call.u32(0);
    const Aspects named = (mask & GL_COLOR_BUFFER_BIT ? kColors : 0) | (mask & GL_DEPTH_BUFFER_BIT ? kDepth : 0) |
                          (mask & GL_STENCIL_BUFFER_BIT ? kStencil : 0);
    clear(step, named, step.gl.clear_color, step.gl.clear_depth, step.gl.clear_stencil);
}

void clear_buffer(Step& step) {
    const Span<const uint32_t> values = step.call.payload<uint32_t>();
    std::array<uint32_t, 4> color{};
    std::copy_n(values.begin(), std::min(values.size(), color.size()), color.begin());
    const GLenum buffer = step.call.u32(0);
    const Aspects named = buffer == GL_COLOR ? aspect_of(int(step.call.u32(1) % kColorSlots)) : aspects_named(buffer);
    clear(step, named, color, values.empty() ? 0 : step.call.payload<float>()[0], int(color[0]));
}

void invalidate(Step& step) {
    const Framebuffer& framebuffer = bound_framebuffer(step.gl, step.call.u32(0));
    auto event = command_on<Invalidate>(step, framebuffer);
    if (step.call.call == Call::glInvalidateSubFramebuffer) event.area = event.area.intersection(step.rect_at(3));
    Aspects named = 0;
    for (const GLenum attachment : step.call.payload<GLenum>()) named |= aspects_named(attachment);
    event.aspects = named & event.target->attached;
    event.absent = named & ~event.target->attached;
    step.process.tell(&Observer::on_invalidate, event);
    if (event.is_partial()) return;
    Aspects whole = 0;  // An image may be larger than the framebuffer.
    for (const int slot : SlotsOf(event.aspects)) {
        if (event.target->images[slot].size == event.target->size) whole |= aspect_of(slot);
    }
    set_contents(framebuffer, *event.target, whole, {Contents::State::Invalidated, step.origin});
}

/// From two corners, in either order.
Rect rect_between(const Record& call, int word) {
    const auto corner = [&](int index) { return std::clamp(call.i32(word + index), -(1 << 29), 1 << 29); };
    return {std::min(corner(0), corner(2)), std::min(corner(1), corner(3)), std::abs(corner(2) - corner(0)),
            std::abs(corner(3) - corner(1))};
}

void blit(Step& step) {
    const Record& call = step.call;
    auto event = command_on<Blit>(step, *step.gl.draw_framebuffer);
    event.source = step.process.target(*step.gl.read_framebuffer);
    const Rect from = rect_between(call, 0);
    const Rect to = rect_between(call, 4);
    event.source_area = from.intersection(Rect::covering(event.source->size));
    event.is_one_to_one = true;
    for (int word = 0; word < 4; ++word) event.is_one_to_one &= call.i32(word) == call.i32(word + 4);
    event.area = event.area.intersection(event.is_one_to_one ? event.source_area : to);
    apply_scissor(step.gl, event);
    event.is_clipped = event.area != to || event.source_area != from;

    const GLbitfield mask = call.u32(8);
    const Aspects planes = (mask & GL_DEPTH_BUFFER_BIT ? kDepth : 0) | (mask & GL_STENCIL_BUFFER_BIT ? kStencil : 0);
    event.aspects = event.source_aspects = planes & event.source->attached & event.target->attached;
    if ((mask & GL_COLOR_BUFFER_BIT) && event.source->read_slot >= 0 && event.target->draw_buffers != 0) {
        event.source_aspects |= aspect_of(event.source->read_slot);
        event.aspects |= event.target->draw_buffers;
    }
    if (event.aspects == 0 || event.area.empty() || event.source_area.empty()) return;
    step.process.tell(&Observer::on_blit, event);
    for (const int slot : SlotsOf(event.source_aspects)) *event.source->images[slot].last_read = step.origin.ordinal;
    set_contents(*step.gl.draw_framebuffer, *event.target, event.aspects, {Contents::State::Defined});
}

void read_pixels(Step& step) {
    const Framebuffer& framebuffer = *step.gl.read_framebuffer;
    const Target& target = *step.process.target(framebuffer);
    const GLenum format = step.call.u32(4);
    const bool is_depth = format == GL_DEPTH_COMPONENT || format == GL_DEPTH_STENCIL;
    const int slot = is_depth ? kDepthSlot : format == GL_STENCIL_INDEX ? kStencilSlot : target.read_slot;
    if (slot < 0 || !target.images[slot]) return;
    auto event = step.event<Transfer>();
    event.kind = Transfer::Kind::ReadBack;
    event.source = target.images[slot];
    event.storage = framebuffer.attachments[slot].storage.get();
    event.area = step.rect_at(0);
    step.process.tell(&Observer::on_transfer, event);
    *event.storage->last_read = step.origin.ordinal;
}

}  // namespace

void track_commands(Handlers& handlers) {
    handlers[Call::glClear] = clear_by_mask;
    handlers.on({Call::glClearBufferfv, Call::glClearBufferiv, Call::glClearBufferuiv}, clear_buffer);
    handlers[Call::glClearBufferfi] = [](Step& step) {
        clear(step, kDepthStencil, {}, step.call.f32(2), step.call.i32(3));
    };
    handlers.on({Call::glInvalidateFramebuffer, Call::glInvalidateSubFramebuffer, Call::glDiscardFramebufferEXT},
                invalidate);
    handlers[Call::glBlitFramebuffer] = blit;
    handlers.on({Call::glReadPixels, Call::glReadnPixels}, read_pixels);
}

}  // namespace kachel::doctor
