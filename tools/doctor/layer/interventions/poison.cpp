#include "layer/interventions/poison.h"

#include <algorithm>
#include <array>

namespace kachel::doctor::layer {
namespace {

struct Poison {
    std::array<GLfloat, 4> color;
    std::array<GLint, 4> integers;  ///< They fit any format, signed or not.
    GLfloat depth;
    GLint stencil;
};
constexpr Poison kGround{{1, 0, 1, 1}, {101, 0, 101, 3}, 0, 0xFF};
constexpr Poison kStripe{{0, 1, 0, 0}, {0, 101, 0, 0}, 1, 0};

constexpr int kThinnestStripe = 2;
constexpr int kMostStripes = 32;

using ColorMask = std::array<GLboolean, 4>;
constexpr ColorMask kAllChannels{GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE};

void set_color_mask(const BorrowedContext& context, std::optional<GLuint> index, ColorMask mask) {
    const auto [red, green, blue, alpha] = mask;
    if (!index) {
        KACHEL_MAKE(context, glColorMask, red, green, blue, alpha);
    } else if (context.version() >= 32) {
        KACHEL_MAKE(context, glColorMaski, *index, red, green, blue, alpha);
    } else if (context.has_extension("GL_OES_draw_buffers_indexed")) {
        KACHEL_MAKE(context, glColorMaskiOES, *index, red, green, blue, alpha);
    } else {
        KACHEL_MAKE(context, glColorMaskiEXT, *index, red, green, blue, alpha);
    }
}

void open_color_mask(BorrowedContext& context, int slot) {
    const bool is_indexed = context.version() >= 32 || context.has_extension("GL_OES_draw_buffers_indexed") ||
                            context.has_extension("GL_EXT_draw_buffers_indexed");
    const auto index = is_indexed && context.version() >= 30 ? std::optional<GLuint>(slot) : std::nullopt;
    GLint channels[4] = {};
    if (index) {
        KACHEL_REAL(glGetIntegeri_v)(GL_COLOR_WRITEMASK, *index, channels);
    } else {
        KACHEL_REAL(glGetIntegerv)(GL_COLOR_WRITEMASK, channels);
    }
    ColorMask mask{};
    std::copy(std::begin(channels), std::end(channels), mask.begin());
    if (mask == kAllChannels) return;
    set_color_mask(context, index, kAllChannels);
    context.on_return([&context, index, mask] { set_color_mask(context, index, mask); });
}

void open_depth_mask(BorrowedContext& context) {
    if (integer(GL_DEPTH_WRITEMASK)) return;
    KACHEL_MAKE(context, glDepthMask, GL_TRUE);
    context.on_return([&context] { KACHEL_MAKE(context, glDepthMask, GL_FALSE); });
}

void open_stencil_mask(BorrowedContext& context, GLenum face) {
    constexpr GLuint kAllBits = 0xFF;
    const GLuint mask = integer(face == GL_FRONT ? GL_STENCIL_WRITEMASK : GL_STENCIL_BACK_WRITEMASK);
    if ((mask & kAllBits) == kAllBits) return;
    KACHEL_MAKE(context, glStencilMaskSeparate, face, kAllBits);
    context.on_return([&context, face, mask] { KACHEL_MAKE(context, glStencilMaskSeparate, face, mask); });
}

void set_draw_buffers(const BorrowedContext& context, const std::vector<GLenum>& buffers) {
    if (context.version() >= 30) {
        KACHEL_MAKE_WITH(context, as_bytes(buffers), glDrawBuffers, buffers.size(), buffers.data());
    } else {
        KACHEL_MAKE_WITH(context, as_bytes(buffers), glDrawBuffersEXT, buffers.size(), buffers.data());
    }
}

void draw_to(BorrowedContext& context, const DrawFramebuffer& framebuffer, Aspects colors) {
    const Aspects drawn = framebuffer.drawn_colors();
    // OpenGL ES 2.0 can only clear all the draw buffers at once. Otherwise a change, which may end a pass, is avoided.
    if ((context.version() >= 30 ? drawn & colors : drawn) == colors) return;
    const std::vector<GLenum> before = framebuffer.draw_buffers();
    std::vector<GLenum> buffers(before.size(), GL_NONE);
    for (const int slot : SlotsOf(colors)) {
        buffers[slot] = framebuffer.name() == 0 ? GL_BACK : attachment_point(framebuffer.name(), slot);
    }
    set_draw_buffers(context, buffers);
    context.on_return([&context, before] { set_draw_buffers(context, before); });
}

/// OpenGL ES 2.0 clears to values that are part of the state.
void keep_clear_values(BorrowedContext& context) {
    std::array<GLfloat, 4> color{};
    GLfloat depth = 0;
    KACHEL_REAL(glGetFloatv)(GL_COLOR_CLEAR_VALUE, color.data());
    KACHEL_REAL(glGetFloatv)(GL_DEPTH_CLEAR_VALUE, &depth);
    context.on_return([color, depth, stencil = integer(GL_STENCIL_CLEAR_VALUE)] {
        KACHEL_REAL(glClearColor)(color[0], color[1], color[2], color[3]);
        KACHEL_REAL(glClearDepthf)(depth);
        KACHEL_REAL(glClearStencil)(stencil);
    });
}

/// Lets a clear reach all of these attachments but for the scissor. Returns those that exist.
Aspects open_for_clearing(BorrowedContext& context, const DrawFramebuffer& framebuffer, Aspects aspects) {
    for (const int slot : SlotsOf(aspects)) {
        if (!framebuffer.has(slot)) aspects &= ~aspect_of(slot);
    }
    if (context.version() >= 30) {
        context.disable(GL_RASTERIZER_DISCARD);
    } else {
        keep_clear_values(context);
    }
    if (aspects & kColors) draw_to(context, framebuffer, aspects & kColors);
    for (const int slot : SlotsOf(aspects & kColors)) open_color_mask(context, slot);
    if (aspects & kDepth) open_depth_mask(context);
    if (aspects & kStencil) {
        open_stencil_mask(context, GL_FRONT);
        open_stencil_mask(context, GL_BACK);
    }
    return aspects;
}

void clear_by_state(const BorrowedContext& context, Aspects aspects, const Poison& value) {
    KACHEL_REAL(glClearColor)(value.color[0], value.color[1], value.color[2], value.color[3]);
    KACHEL_REAL(glClearDepthf)(value.depth);
    KACHEL_REAL(glClearStencil)(value.stencil);
    KACHEL_MAKE(context, glClear,
                (aspects & kColors ? GL_COLOR_BUFFER_BIT : 0) | (aspects & kDepth ? GL_DEPTH_BUFFER_BIT : 0) |
                    (aspects & kStencil ? GL_STENCIL_BUFFER_BIT : 0));
}

void clear_color(const BorrowedContext& context, int slot, GLenum component_type, const Poison& value) {
    if (component_type == GL_INT) {
        KACHEL_MAKE_WITH(context, as_bytes(value.integers), glClearBufferiv, GL_COLOR, slot, value.integers.data());
    } else if (component_type == GL_UNSIGNED_INT) {
        KACHEL_MAKE_WITH(context, as_bytes(value.integers), glClearBufferuiv, GL_COLOR, slot,
                         reinterpret_cast<const GLuint*>(value.integers.data()));
    } else {
        KACHEL_MAKE_WITH(context, as_bytes(value.color), glClearBufferfv, GL_COLOR, slot, value.color.data());
    }
}

void clear(const BorrowedContext& context, const DrawFramebuffer& framebuffer, Aspects aspects, const Poison& value) {
    if (context.version() < 30) return clear_by_state(context, aspects, value);
    for (const int slot : SlotsOf(aspects & kColors)) {
        clear_color(context, slot, framebuffer.component_type(slot), value);
    }
    const std::array depth{value.depth};
    const std::array stencil{value.stencil};
    if ((aspects & kDepthStencil) == kDepthStencil) {
        KACHEL_MAKE(context, glClearBufferfi, GL_DEPTH_STENCIL, 0, value.depth, value.stencil);
    } else if (aspects & kDepth) {
        KACHEL_MAKE_WITH(context, as_bytes(depth), glClearBufferfv, GL_DEPTH, 0, depth.data());
    } else if (aspects & kStencil) {
        KACHEL_MAKE_WITH(context, as_bytes(stencil), glClearBufferiv, GL_STENCIL, 0, stencil.data());
    }
}

void keep_scissor(BorrowedContext& context) {
    std::array<GLint, 4> box{};
    KACHEL_REAL(glGetIntegerv)(GL_SCISSOR_BOX, box.data());
    context.disable(GL_SCISSOR_TEST);
    context.on_return([box] {
        KACHEL_REAL(glScissor)(box[0], box[1], box[2], box[3]);
        KACHEL_REAL(glDisable)(GL_SCISSOR_TEST);
    });
}

void scissor(const Rect& area) {
    KACHEL_REAL(glEnable)(GL_SCISSOR_TEST);
    KACHEL_REAL(glScissor)(area.x, area.y, area.width, area.height);
}

}  // namespace

bool can_poison(GLenum target) {
    const BorrowedContext context;
    if (!context.is_usable()) return false;
    if (KACHEL_REAL(glCheckFramebufferStatus)(target) != GL_FRAMEBUFFER_COMPLETE) return false;
    if (target != GL_READ_FRAMEBUFFER) return true;
    // It must be bound for drawing to be cleared.
    if (framebuffer_bound_to(target) == 0 && !reads_draw_surface()) return false;
    const DrawFramebuffer drawn(context);
    return drawn.name() == framebuffer_bound_to(target) || !drawn.may_lose_samples();
}

void poison(GLenum target, Aspects aspects, const std::optional<Rect>& area) {
    BorrowedContext context;
    context.bind_framebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_bound_to(target));
    const DrawFramebuffer framebuffer(context);
    aspects = open_for_clearing(context, framebuffer, aspects);
    if (aspects == 0) return;
    keep_scissor(context);
    if (area) scissor(*area);
    clear(context, framebuffer, aspects, kGround);

    const Rect whole = Rect::covering(framebuffer.image(*SlotsOf(aspects)).size);
    const int thickness = std::max(kThinnestStripe, whole.height / (2 * kMostStripes));
    for (int y = thickness; y < whole.height; y += 2 * thickness) {
        const Rect stripe = area.value_or(whole).intersection({0, y, whole.width, thickness});
        if (stripe.empty()) continue;
        scissor(stripe);
        clear(context, framebuffer, aspects, kStripe);
    }
}

void clear_to_poison(BorrowedContext& context, Aspects aspects) {
    const DrawFramebuffer framebuffer(context);
    context.disable(GL_SCISSOR_TEST);
    clear(context, framebuffer, open_for_clearing(context, framebuffer, aspects), kGround);
}

void poison_invalidated(Call call, const uint64_t* arguments) {
    const auto target = GLenum(arguments[0]);
    const auto* points = reinterpret_cast<const GLenum*>(arguments[2]);  // NOLINT(performance-no-int-to-ptr)
    const auto count = GLsizei(arguments[1]);
    if (count <= 0 || !can_poison(target)) return;
    std::optional<Rect> area;
    if (call == Call::glInvalidateSubFramebuffer) {
        area = Rect{int(arguments[3]), int(arguments[4]), int(arguments[5]), int(arguments[6])};
    }
    poison(target, aspects_named({points, size_t(count)}), area);
}

}  // namespace kachel::doctor::layer
