#pragma once

#include "kachel/base/rect.h"
#include "layer/interventions/borrowed_context.h"
#include "stream/edit.h"

namespace kachel::doctor::layer {

/// How a framebuffer's invalidate names an attachment. `framebuffer` 0 is the surface's.
GLenum attachment_point(GLuint framebuffer, int slot);
Aspects aspects_named(Span<const GLenum> attachment_points);

/// Asks the driver about the framebuffer that is bound for drawing.
class DrawFramebuffer {
public:
    struct Image {
        Size size;                   ///< What the viewport reaches, if the driver cannot tell.
        GLenum internal_format = 0;  ///< 0 if the driver cannot tell.
    };

    explicit DrawFramebuffer(const BorrowedContext& context);

    GLuint name() const { return name_; }
    bool is_complete() const;
    bool has(int slot) const;
    /// One for each that the driver allows.
    std::vector<GLenum> draw_buffers() const;
    /// Those that a draw buffer names and that are attached.
    Aspects drawn_colors() const;
    /// As `GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE` has it.
    GLenum component_type(int slot) const;
    bool has_one_channel(int slot) const;
    /// Whether a GPU may keep its samples on the tile alone, and lose them when the pass is interrupted.
    bool may_lose_samples() const;
    Image image(int slot) const;

private:
    GLint parameter(int slot, GLenum name) const;
    std::optional<Image> texture_image(int slot) const;

    const BorrowedContext& context_;
    GLuint name_;
};

/// Of the current draw surface.
Size surface_size();
/// Whether framebuffer 0 reads what it draws.
bool reads_draw_surface();

}  // namespace kachel::doctor::layer
