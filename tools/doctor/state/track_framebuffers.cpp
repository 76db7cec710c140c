#include <algorithm>

#include "state/storage_changes.h"

namespace kachel::doctor {
namespace {

void changed(Step& step, const Framebuffer& framebuffer) {
    framebuffer.target.reset();
    step.changes_state = true;
}

void bind_framebuffer(Step& step) {
    ContextState& gl = step.gl;
    const GLenum target = step.call.u32(0);
    const GLuint name = step.call.u32(1);
    std::shared_ptr<Framebuffer> framebuffer;
    // Some drivers share framebuffers. On the others, draws to this one fail.
    if (name != 0 && gl.framebuffers.count(name) == 0)
        framebuffer = find_foreign(step, &ContextState::framebuffers, name);
    if (!framebuffer) framebuffer = step.object(gl.framebuffers, Object::Kind::Framebuffer, name);
    if (target != GL_READ_FRAMEBUFFER)
        step.set(gl.draw_framebuffer, framebuffer ? framebuffer : gl.default_draw_framebuffer);
    if (target != GL_DRAW_FRAMEBUFFER)
        step.set(gl.read_framebuffer, framebuffer ? framebuffer : gl.default_read_framebuffer);
}

/// The call begins with the framebuffer's target and the attachment point.
void attach(Step& step, const Framebuffer::Attachment& attachment) {
    Framebuffer& framebuffer = bound_framebuffer(step.gl, step.call.u32(0));
    for (const int slot : SlotsOf(aspects_named(step.call.u32(1)))) {
        Framebuffer::Attachment& present = framebuffer.attachments[slot];
        step.set(present.storage, attachment.storage);
        step.set(present.level, attachment.level);
        step.set(present.layer, std::max(0, attachment.layer));
        step.set(present.layers, attachment.layers);
        step.set(present.tile_samples, std::clamp(attachment.tile_samples, 1, 64));
    }
    if (step.changes_state) changed(step, framebuffer);
}

std::shared_ptr<Storage> texture_at(const Step& step, int word) {
    return step.object(step.gl.shared->textures, Object::Kind::Texture, step.call.u32(word));
}

void allocate_renderbuffer(Step& step, int format_word, int samples) {
    if (!step.gl.renderbuffer) return;
    const Call call = step.call.call;
    step.gl.renderbuffer->has_tile_samples = samples > 1 && (call == Call::glRenderbufferStorageMultisampleEXT ||
                                                             call == Call::glRenderbufferStorageMultisampleIMG);
    const Size size{step.call.i32(format_word + 1), step.call.i32(format_word + 2)};
    allocate(step, *step.gl.renderbuffer, {format_of(step.call.u32(format_word)), size, 1, 1, samples});
}

void set_draw_buffers(Step& step) {
    Aspects buffers = 0;
    for (const GLenum buffer : step.call.payload<GLenum>()) buffers |= aspects_named(buffer) & kColors;
    step.set(step.gl.draw_framebuffer->draw_buffers, buffers);
    if (step.changes_state) changed(step, *step.gl.draw_framebuffer);
}

void set_read_buffer(Step& step) {
    const Aspects buffer = aspects_named(step.call.u32(0)) & kColors;
    step.set(step.gl.read_framebuffer->read_slot, buffer ? *SlotsOf(buffer) : -1);
    if (step.changes_state) changed(step, *step.gl.read_framebuffer);
}

void track_attachments(Handlers& handlers) {
    handlers[Call::glFramebufferRenderbuffer] = [](Step& step) {
        attach(step, {step.object(step.gl.shared->renderbuffers, Object::Kind::Renderbuffer, step.call.u32(3))});
    };
    handlers.on({Call::glFramebufferTexture2D, Call::glFramebufferTexture2DDownsampleIMG}, [](Step& step) {
        attach(step, {texture_at(step, 3), step.call.i32(4), face_of(step.call.u32(2))});
    });
    handlers.on(
        {Call::glFramebufferTexture2DMultisampleEXT, Call::glFramebufferTexture2DMultisampleIMG}, [](Step& step) {
            attach(step, {texture_at(step, 3), step.call.i32(4), face_of(step.call.u32(2)), 1, step.call.i32(5)});
        });
    handlers[Call::glFramebufferTexture3DOES] = [](Step& step) {
        attach(step, {texture_at(step, 3), step.call.i32(4), step.call.i32(5)});
    };
    handlers[Call::glFramebufferTextureLayer] = [](Step& step) {
        attach(step, {texture_at(step, 2), step.call.i32(3), step.call.i32(4)});
    };
    handlers[Call::glFramebufferTexture] = [](Step& step) {
        attach(step, {texture_at(step, 2), step.call.i32(3), 0, Storage::kMaxLayers});
    };
    handlers[Call::glFramebufferTextureMultiviewOVR] = [](Step& step) {
        attach(step, {texture_at(step, 2), step.call.i32(3), step.call.i32(4), step.call.i32(5)});
    };
    handlers[Call::glFramebufferTextureMultisampleMultiviewOVR] = [](Step& step) {
        attach(step, {texture_at(step, 2), step.call.i32(3), step.call.i32(5), step.call.i32(6), step.call.i32(4)});
    };
}

void track_renderbuffers(Handlers& handlers) {
    handlers[Call::glGenRenderbuffers] = [](Step& step) {
        step.generate(step.gl.shared->renderbuffers, Object::Kind::Renderbuffer);
    };
    handlers[Call::glDeleteRenderbuffers] = [](Step& step) {
        step.remove(step.gl.shared->renderbuffers, [&](const auto& renderbuffer) {
            unbind_from(step.gl.renderbuffer, renderbuffer);
            detach_from_bound_framebuffers(step, renderbuffer);
        });
    };
    handlers[Call::glBindRenderbuffer] = [](Step& step) {
        step.set(step.gl.renderbuffer,
                 step.object(step.gl.shared->renderbuffers, Object::Kind::Renderbuffer, step.call.u32(1)));
    };
    handlers[Call::glRenderbufferStorage] = [](Step& step) { allocate_renderbuffer(step, 1, 1); };
    handlers.on({Call::glRenderbufferStorageMultisample, Call::glRenderbufferStorageMultisampleEXT,
                 Call::glRenderbufferStorageMultisampleIMG},
                [](Step& step) { allocate_renderbuffer(step, 2, step.call.i32(1)); });
}

}  // namespace

Aspects aspects_named(GLenum attachment) {
    switch (attachment) {
        case GL_BACK:
        case GL_COLOR: return aspect_of(0);
        case GL_DEPTH:
        case GL_DEPTH_ATTACHMENT: return kDepth;
        case GL_STENCIL:
        case GL_STENCIL_ATTACHMENT: return kStencil;
        case GL_DEPTH_STENCIL_ATTACHMENT: return kDepthStencil;
        default:
            return attachment - GL_COLOR_ATTACHMENT0 < kColorSlots ? aspect_of(int(attachment - GL_COLOR_ATTACHMENT0))
                                                                   : 0;
    }
}

void detach_from_bound_framebuffers(Step& step, const std::shared_ptr<Storage>& storage) {
    for (Framebuffer* framebuffer : {step.gl.draw_framebuffer.get(), step.gl.read_framebuffer.get()}) {
        for (Framebuffer::Attachment& attachment : framebuffer->attachments) {
            if (attachment.storage != storage) continue;
            attachment = {};
            changed(step, *framebuffer);
        }
    }
}

void track_framebuffers(Handlers& handlers) {
    handlers[Call::glGenFramebuffers] = [](Step& step) {
        step.generate(step.gl.framebuffers, Object::Kind::Framebuffer);
    };
    handlers[Call::glDeleteFramebuffers] = [](Step& step) {
        ContextState& gl = step.gl;
        step.remove(gl.framebuffers, [&](const auto& framebuffer) {
            if (gl.draw_framebuffer == framebuffer) gl.draw_framebuffer = gl.default_draw_framebuffer;
            if (gl.read_framebuffer == framebuffer) gl.read_framebuffer = gl.default_read_framebuffer;
        });
    };
    handlers[Call::glBindFramebuffer] = bind_framebuffer;
    handlers[Call::glDrawBuffers] = set_draw_buffers;
    handlers[Call::glReadBuffer] = set_read_buffer;
    handlers[Call::glFramebufferParameteri] = [](Step& step) {
        Framebuffer& framebuffer = bound_framebuffer(step.gl, step.call.u32(0));
        if (step.call.u32(1) == GL_FRAMEBUFFER_DEFAULT_WIDTH) framebuffer.default_size.width = step.call.i32(2);
        if (step.call.u32(1) == GL_FRAMEBUFFER_DEFAULT_HEIGHT) framebuffer.default_size.height = step.call.i32(2);
        framebuffer.default_size = bounded(framebuffer.default_size);
        changed(step, framebuffer);
    };
    track_attachments(handlers);
    track_renderbuffers(handlers);
}

}  // namespace kachel::doctor
