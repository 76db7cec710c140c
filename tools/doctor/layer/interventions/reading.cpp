#include "layer/interventions/reading.h"

namespace kachel::doctor::layer {
namespace {

void set_packing(BorrowedContext& context, GLenum name, GLint value) {
    const GLint before = integer(name);
    if (before == value) return;
    KACHEL_REAL(glPixelStorei)(name, value);
    context.on_return([name, before] { KACHEL_REAL(glPixelStorei)(name, before); });
}

}  // namespace

void pack_tightly(BorrowedContext& context) {
    set_packing(context, GL_PACK_ALIGNMENT, 1);
    if (context.has_extension("GL_ANGLE_pack_reverse_row_order")) {
        set_packing(context, GL_PACK_REVERSE_ROW_ORDER_ANGLE, GL_FALSE);
    }
    if (context.version() >= 30 || context.has_extension("GL_NV_pack_subimage")) {
        for (const GLenum name : {GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS}) {
            set_packing(context, name, 0);
        }
    }
    if (context.version() < 30 && !context.has_extension("GL_NV_pixel_buffer_object")) return;
    const GLuint buffer = integer(GL_PIXEL_PACK_BUFFER_BINDING);
    if (buffer == 0) return;
    KACHEL_REAL(glBindBuffer)(GL_PIXEL_PACK_BUFFER, 0);
    context.on_return([buffer] { KACHEL_REAL(glBindBuffer)(GL_PIXEL_PACK_BUFFER, buffer); });
}

void read_from(BorrowedContext& context, GLuint framebuffer, int slot) {
    context.bind_framebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    if (context.version() < 30) return;
    const GLenum before = integer(GL_READ_BUFFER);
    const GLenum wanted = framebuffer == 0 ? GL_BACK : GL_COLOR_ATTACHMENT0 + slot;
    if (before == wanted) return;
    KACHEL_REAL(glReadBuffer)(wanted);
    context.on_return([before] { KACHEL_REAL(glReadBuffer)(before); });
}

GLuint draw_to_scratch(BorrowedContext& context, GLenum internal_format, GLsizei width, GLsizei height) {
    GLuint renderbuffer = 0;
    GLuint framebuffer = 0;
    KACHEL_REAL(glGenRenderbuffers)(1, &renderbuffer);
    KACHEL_REAL(glGenFramebuffers)(1, &framebuffer);
    context.on_return([renderbuffer, framebuffer] {
        KACHEL_REAL(glDeleteFramebuffers)(1, &framebuffer);
        KACHEL_REAL(glDeleteRenderbuffers)(1, &renderbuffer);
    });
    const GLuint before = integer(GL_RENDERBUFFER_BINDING);
    KACHEL_REAL(glBindRenderbuffer)(GL_RENDERBUFFER, renderbuffer);
    KACHEL_REAL(glRenderbufferStorage)(GL_RENDERBUFFER, internal_format, width, height);
    KACHEL_REAL(glBindRenderbuffer)(GL_RENDERBUFFER, before);
    context.bind_framebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    KACHEL_REAL(glFramebufferRenderbuffer)(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    return framebuffer;
}

}  // namespace kachel::doctor::layer
