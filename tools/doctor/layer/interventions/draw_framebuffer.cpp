#include "layer/interventions/draw_framebuffer.h"

#include <algorithm>

#include "layer/queries.h"

namespace kachel::doctor::layer {
namespace {

using Image = DrawFramebuffer::Image;

Image renderbuffer_image(GLuint name) {
    const auto get = [](GLenum what) {
        return queried(KACHEL_REAL(glGetRenderbufferParameteriv), GL_RENDERBUFFER, what);
    };
    const GLuint before = integer(GL_RENDERBUFFER_BINDING);
    KACHEL_REAL(glBindRenderbuffer)(GL_RENDERBUFFER, name);
    const Image image{{get(GL_RENDERBUFFER_WIDTH), get(GL_RENDERBUFFER_HEIGHT)},
                      GLenum(get(GL_RENDERBUFFER_INTERNAL_FORMAT))};
    KACHEL_REAL(glBindRenderbuffer)(GL_RENDERBUFFER, before);
    return image;
}

Image bound_texture_image(GLenum target, GLint level) {
    if (target == GL_TEXTURE_CUBE_MAP) target = GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    const auto get = [=](GLenum what) { return queried(KACHEL_REAL(glGetTexLevelParameteriv), target, level, what); };
    return {{get(GL_TEXTURE_WIDTH), get(GL_TEXTURE_HEIGHT)}, GLenum(get(GL_TEXTURE_INTERNAL_FORMAT))};
}

}  // namespace

GLenum attachment_point(GLuint framebuffer, int slot) {
    if (slot == kDepthSlot) return framebuffer == 0 ? GL_DEPTH : GL_DEPTH_ATTACHMENT;
    if (slot == kStencilSlot) return framebuffer == 0 ? GL_STENCIL : GL_STENCIL_ATTACHMENT;
    return framebuffer == 0 ? GL_COLOR : GL_COLOR_ATTACHMENT0 + slot;
}

Aspects aspects_named(Span<const GLenum> attachment_points) {
    Aspects aspects = 0;
    for (const GLenum point : attachment_points) {
        if (point == GL_DEPTH_STENCIL_ATTACHMENT) aspects |= kDepthStencil;
        for (const int slot : SlotsOf(kColors | kDepthStencil)) {
            if (point != attachment_point(0, slot) && point != attachment_point(1, slot)) continue;
            aspects |= aspect_of(slot);
            break;
        }
    }
    return aspects;
}

DrawFramebuffer::DrawFramebuffer(const BorrowedContext& context)
    : context_(context), name_(integer(GL_FRAMEBUFFER_BINDING)) {}

bool DrawFramebuffer::is_complete() const {
    return KACHEL_REAL(glCheckFramebufferStatus)(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

GLint DrawFramebuffer::parameter(int slot, GLenum name) const {
    const GLenum point = name_ == 0 && slot == 0 ? GL_BACK : attachment_point(name_, slot);
    return queried(KACHEL_REAL(glGetFramebufferAttachmentParameteriv), GL_FRAMEBUFFER, point, name);
}

bool DrawFramebuffer::has(int slot) const {
    if (slot == kDepthSlot) return integer(GL_DEPTH_BITS) > 0;
    if (slot == kStencilSlot) return integer(GL_STENCIL_BITS) > 0;
    if (name_ == 0) return slot == 0;
    return size_t(slot) < draw_buffers().size() && parameter(slot, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != GL_NONE;
}

std::vector<GLenum> DrawFramebuffer::draw_buffers() const {
    if (context_.version() < 30 && !context_.has_extension("GL_EXT_draw_buffers")) {
        return {GLenum(name_ == 0 ? GL_BACK : GL_COLOR_ATTACHMENT0)};
    }
    std::vector<GLenum> buffers(name_ == 0 ? 1 : std::min(integer(GL_MAX_DRAW_BUFFERS), kColorSlots));
    for (size_t slot = 0; slot < buffers.size(); ++slot) buffers[slot] = integer(GL_DRAW_BUFFER0 + slot);
    return buffers;
}

Aspects DrawFramebuffer::drawn_colors() const {
    const std::vector<GLenum> buffers = draw_buffers();
    Aspects colors = 0;
    for (int slot = 0; size_t(slot) < buffers.size(); ++slot) {
        if (buffers[slot] != GL_NONE && has(slot)) colors |= aspect_of(slot);
    }
    return colors;
}

GLenum DrawFramebuffer::component_type(int slot) const {
    const bool can_ask =
        context_.version() >= 30 || (name_ != 0 && context_.has_extension("GL_EXT_color_buffer_half_float"));
    return can_ask ? parameter(slot, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) : GL_UNSIGNED_NORMALIZED;
}

bool DrawFramebuffer::has_one_channel(int slot) const {
    if (slot >= kColorSlots) return true;
    return (context_.version() >= 30 ? parameter(slot, GL_FRAMEBUFFER_ATTACHMENT_GREEN_SIZE)
                                     : integer(GL_GREEN_BITS)) == 0;
}

bool DrawFramebuffer::may_lose_samples() const {
    if (integer(GL_SAMPLES) <= 1) return false;
    if (name_ == 0) return true;
    if (!context_.has_extension("GL_EXT_multisampled_render_to_texture") &&
        !context_.has_extension("GL_IMG_multisampled_render_to_texture")) {
        return false;
    }
    // No query tells the extension's renderbuffers from those of the core, so only a texture can settle it.
    for (const int slot : SlotsOf(kColors | kDepthStencil)) {
        if (!has(slot) || parameter(slot, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != GL_TEXTURE) continue;
        return context_.version() < 31 || parameter(slot, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_SAMPLES_EXT) != 0;
    }
    return true;
}

std::optional<Image> DrawFramebuffer::texture_image(int slot) const {
    constexpr std::pair<GLenum, GLenum> kTargets[] = {
        {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
        {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE},
        {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
        {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP},
        {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D},
    };
    // No query gives a texture's target: it is the one that binding accepts, if errors are reported at all.
    if (context_.version() < 31) return {};
    if (context_.version() >= 32 && (integer(GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_NO_ERROR_BIT_KHR) != 0) return {};
    const GLuint texture = parameter(slot, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
    if (!KACHEL_REAL(glIsTexture)(texture)) return {};
    for (const auto& [target, binding] : kTargets) {
        const GLuint before = integer(binding);
        // Binding a texture that another context has deleted would make a new one.
        if (before != 0 && !KACHEL_REAL(glIsTexture)(before)) return {};
        KACHEL_REAL(glBindTexture)(target, texture);
        if (!context_.had_no_errors()) continue;
        const Image image = bound_texture_image(target, parameter(slot, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL));
        KACHEL_REAL(glBindTexture)(target, before);
        return image;
    }
    return {};
}

Image DrawFramebuffer::image(int slot) const {
    if (name_ == 0) return {surface_size()};
    if (parameter(slot, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == GL_RENDERBUFFER) {
        const GLuint renderbuffer = parameter(slot, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
        if (KACHEL_REAL(glIsRenderbuffer)(renderbuffer)) return renderbuffer_image(renderbuffer);
    } else if (const std::optional<Image> image = texture_image(slot)) {
        return *image;
    }
    GLint viewport[4] = {};
    KACHEL_REAL(glGetIntegerv)(GL_VIEWPORT, viewport);
    return {{viewport[0] + viewport[2], viewport[1] + viewport[3]}};
}

Size surface_size() {
    EGLDisplay display = KACHEL_REAL(eglGetCurrentDisplay)();
    EGLSurface surface = KACHEL_REAL(eglGetCurrentSurface)(EGL_DRAW);
    const auto get = [=](EGLint what) { return queried(KACHEL_REAL(eglQuerySurface), display, surface, what); };
    return surface == EGL_NO_SURFACE ? Size{} : Size{get(EGL_WIDTH), get(EGL_HEIGHT)};
}

bool reads_draw_surface() {
    return KACHEL_REAL(eglGetCurrentSurface)(EGL_READ) == KACHEL_REAL(eglGetCurrentSurface)(EGL_DRAW);
}

}  // namespace kachel::doctor::layer
