#pragma once

#include <cstdint>

namespace kachel::doctor {

/// A set of a framebuffer's attachments: bit i for colour i, then depth and stencil.
using Aspects = uint16_t;

inline constexpr int kColorSlots = 8;
inline constexpr int kDepthSlot = 8;
inline constexpr int kStencilSlot = 9;
inline constexpr int kSlots = 10;

inline constexpr Aspects kColors = 0xFF;
inline constexpr Aspects kDepth = 1 << kDepthSlot;
inline constexpr Aspects kStencil = 1 << kStencilSlot;
inline constexpr Aspects kDepthStencil = kDepth | kStencil;

constexpr Aspects aspect_of(int slot) {
    return Aspects(1 << slot);
}

/// `for (const int slot : SlotsOf(aspects))`
class SlotsOf {
public:
    explicit SlotsOf(unsigned aspects) : left_(aspects) {}

    SlotsOf begin() const { return *this; }
    static SlotsOf end() { return SlotsOf(0); }
    int operator*() const { return __builtin_ctz(left_); }
    void operator++() { left_ &= left_ - 1; }
    bool operator!=(SlotsOf other) const { return left_ != other.left_; }

private:
    unsigned left_;
};

/// A call to insert into a replay, next to the program's call with this ordinal.
struct Edit {
    enum class Kind : uint16_t {
        ClearBefore,      ///< All of these attachments of the draw framebuffer, whatever the scissor and masks.
        InvalidateAfter,  ///< Of the draw framebuffer.

    };

    uint64_t ordinal;
    Kind kind;
    Aspects aspects;
};

}  // namespace kachel::doctor
