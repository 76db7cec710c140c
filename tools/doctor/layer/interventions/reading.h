#pragma once

#include "layer/interventions/borrowed_context.h"

namespace kachel::doctor::layer {

/// Makes `glReadPixels` write whole rows to client memory, with nothing between them.
void pack_tightly(BorrowedContext& context);

/// Makes one colour attachment of a framebuffer the source of reads and blits.
void read_from(BorrowedContext& context, GLuint framebuffer, int slot);

/// Binds a new framebuffer for drawing, with one new renderbuffer, until the context is given back.
GLuint draw_to_scratch(BorrowedContext& context, GLenum internal_format, GLsizei width, GLsizei height);

}  // namespace kachel::doctor::layer
