#pragma once

#include "model/pass.h"
#include "model/resource.h"

namespace kachel::doctor {

/// Pixels that go from one image to another: a part of the program's blit, or work that Mesa makes for itself.
struct Copy {
    /// Of all that the destination's format has.
    static Copy between(View source, Rect from, View destination, Rect to, Pass::Kind kind = Pass::Kind::Copy);
    /// With memory that the driver makes for the purpose, and that is only as large as `area`.
    static Copy from_staging(const View& destination, Rect area, const GlFormat& format);
    static Copy to_staging(const View& source, Rect area, const GlFormat& format);

    bool is_color() const { return (aspects & kColors) != 0; }
    bool fills_destination() const { return !is_clipped && to == Rect::covering(destination.image.size); }
    bool is_multisampled() const { return source.image.samples > 1 || destination.image.samples > 1; }
    /// The same, of only some of its aspects.
    Copy of(Aspects some) const;

    /// A framebuffer of the destination alone.
    Canvas canvas() const;
    /// Tells `pass` what the copy means to the program.
    void describe(const Event& event, Pass& pass) const;

    View source, destination;
    Rect from, to;
    Aspects aspects = 0;  ///< One colour, in the slot where the program has it, or else depth or stencil or both.
    Pass::Kind kind{};
    const Blit* blit = nullptr;  ///< If the program asked for one.
    bool is_clipped = false;     ///< By the scissor or the edge of a framebuffer.
    bool is_flipped = false;
    bool is_swizzled = false;  ///< The two have different channels, and those that one lacks are filled in.
};

}  // namespace kachel::doctor
