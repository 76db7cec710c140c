#pragma once

#include <cstdint>
#include <string_view>

namespace kachel {

enum class Format : uint8_t {
    R8,
    RG8,
    RGBA8,
    SRGB8_A8,  ///< Shaders, blending and filtering see linear values.
    RGB565,
    RGB10_A2,
    R11G11B10F,
    RGB9E5,
    R16F,
    RG16F,
    RGBA16F,
    R32F,
    RGBA32F,
    D16,
    D24,
    D24S8,
    D32F,
};

inline constexpr int kFormatCount = int(Format::D32F) + 1;
inline constexpr int kMaxColorAttachments = 4;

std::string_view name_of(Format format);
/// In memory, uncompressed. 24-bit depth takes four bytes.
int bytes_per_pixel(Format format);
constexpr bool has_depth(Format format) {
    return format >= Format::D16;
}
constexpr bool has_stencil(Format format) {
    return format == Format::D24S8;
}

}  // namespace kachel
