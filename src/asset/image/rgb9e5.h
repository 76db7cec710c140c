#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "kachel/base/math.h"

/// Three 9-bit mantissas, red lowest, under a shared 5-bit exponent: OpenGL ES 3.0, section 3.8.3.2.
namespace kachel {

inline constexpr float kMaxRgb9e5 = 65408;

/// For the exponents of normal floats, -126 to 127. `std::ldexp` is a call into libm.
inline float power_of_two(int exponent) {
    const uint32_t bits = uint32_t(exponent + 127) << 23;
    float value = 0;
    std::memcpy(&value, &bits, sizeof value);
    return value;
}

/// NaN becomes 0.
inline Vec3 clamp_to_rgb9e5(Vec3 color) {
    const auto clamp = [](float value) { return std::min(std::max(0.0F, value), kMaxRgb9e5); };
    return {clamp(color.r), clamp(color.g), clamp(color.b)};
}

inline uint32_t pack_rgb9e5(Vec3 color) {
    color = clamp_to_rgb9e5(color);
    const float largest = std::max(color.r, std::max(color.g, color.b));
    uint32_t bits = 0;
    std::memcpy(&bits, &largest, sizeof bits);
    // Rounds to nine significant bits first, since that can carry into the exponent.
    const int exponent = std::max(int((bits + (1U << 14)) >> 23) - 127 + 16, 0);
    const Vec3 rounded = color * power_of_two(24 - exponent) + 0.5F;
    return uint32_t(rounded.r) | uint32_t(rounded.g) << 9 | uint32_t(rounded.b) << 18 | uint32_t(exponent) << 27;
}

inline Vec3 unpack_rgb9e5(uint32_t texel) {
    return Vec3(texel & 511, texel >> 9 & 511, texel >> 18 & 511) * power_of_two(int(texel >> 27) - 24);
}

}  // namespace kachel
