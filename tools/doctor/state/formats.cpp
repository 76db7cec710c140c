#include "state/formats.h"

#include <algorithm>
#include <iterator>

namespace kachel::doctor {
namespace {

using Kind = GlFormat::Kind;

constexpr GlFormat depth(GLenum sized, std::string_view name, int bytes, bool has_depth, bool has_stencil) {
    return {sized, name, bytes, 0, Kind::DepthStencil, has_depth, has_stencil};
}

constexpr GlFormat compressed(GLenum sized, std::string_view name, int bytes, Size block = {4, 4}) {
    return {sized, name, bytes, 4, Kind::Compressed, false, false, block};
}

// clang-format off
#define KACHEL_FORMAT(name, bytes, channels, kind) {GL_##name, #name, bytes, channels, Kind::kind}
#define KACHEL_INTEGERS(name, bytes, channels) \
    KACHEL_FORMAT(name##I, bytes, channels, Integer), KACHEL_FORMAT(name##UI, bytes, channels, Integer)

constexpr GlFormat kFormats[] = {
    KACHEL_FORMAT(RGBA8, 4, 4, Normalized), KACHEL_FORMAT(RGB8, 4, 3, Normalized),
    KACHEL_FORMAT(RG8, 2, 2, Normalized), KACHEL_FORMAT(R8, 1, 1, Normalized),
    KACHEL_FORMAT(RGB565, 2, 3, Normalized), KACHEL_FORMAT(RGBA4, 2, 4, Normalized),
    KACHEL_FORMAT(RGB5_A1, 2, 4, Normalized), KACHEL_FORMAT(RGB10_A2, 4, 4, Normalized),
    KACHEL_FORMAT(R8_SNORM, 1, 1, Normalized), KACHEL_FORMAT(RG8_SNORM, 2, 2, Normalized),
    KACHEL_FORMAT(RGB8_SNORM, 4, 3, Normalized), KACHEL_FORMAT(RGBA8_SNORM, 4, 4, Normalized),
    {GL_BGRA8_EXT, "BGRA8", 4, 4, Kind::Normalized}, {GL_RGB10_EXT, "RGB10", 4, 3, Kind::Normalized},
    {GL_ALPHA8_EXT, "A8", 1, 1, Kind::Normalized}, {GL_LUMINANCE8_EXT, "L8", 1, 1, Kind::Normalized},
    {GL_LUMINANCE8_ALPHA8_EXT, "LA8", 2, 2, Kind::Normalized},
    {GL_R16_EXT, "R16", 2, 1, Kind::Normalized}, {GL_RG16_EXT, "RG16", 4, 2, Kind::Normalized},
    {GL_RGB16_EXT, "RGB16", 8, 3, Kind::Normalized}, {GL_RGBA16_EXT, "RGBA16", 8, 4, Kind::Normalized},
    {GL_SRGB8_ALPHA8, "SRGB8_A8", 4, 4, Kind::Srgb}, KACHEL_FORMAT(SRGB8, 4, 3, Srgb),
    {GL_SR8_EXT, "SR8", 1, 1, Kind::Srgb}, {GL_SRG8_EXT, "SRG8", 2, 2, Kind::Srgb},
    KACHEL_FORMAT(R16F, 2, 1, Float), KACHEL_FORMAT(RG16F, 4, 2, Float),
    KACHEL_FORMAT(RGB16F, 8, 3, Float), KACHEL_FORMAT(RGBA16F, 8, 4, Float),
    KACHEL_FORMAT(R32F, 4, 1, Float), KACHEL_FORMAT(RG32F, 8, 2, Float),
    KACHEL_FORMAT(RGB32F, 12, 3, Float), KACHEL_FORMAT(RGBA32F, 16, 4, Float),
    {GL_R11F_G11F_B10F, "R11G11B10F", 4, 3, Kind::Float}, {GL_RGB9_E5, "RGB9E5", 4, 3, Kind::Float},
    KACHEL_INTEGERS(R8, 1, 1), KACHEL_INTEGERS(RG8, 2, 2), KACHEL_INTEGERS(RGB8, 4, 3), KACHEL_INTEGERS(RGBA8, 4, 4),
    KACHEL_INTEGERS(R16, 2, 1), KACHEL_INTEGERS(RG16, 4, 2), KACHEL_INTEGERS(RGB16, 8, 3), KACHEL_INTEGERS(RGBA16, 8, 4),
    KACHEL_INTEGERS(R32, 4, 1), KACHEL_INTEGERS(RG32, 8, 2), KACHEL_INTEGERS(RGB32, 12, 3),
    KACHEL_INTEGERS(RGBA32, 16, 4), KACHEL_FORMAT(RGB10_A2UI, 4, 4, Integer),
    depth(GL_DEPTH_COMPONENT16, "D16", 2, true, false), depth(GL_DEPTH_COMPONENT24, "D24", 4, true, false),
    depth(GL_DEPTH_COMPONENT32_OES, "D32", 4, true, false), depth(GL_DEPTH_COMPONENT32F, "D32F", 4, true, false),
    depth(GL_DEPTH24_STENCIL8, "D24S8", 4, true, true), depth(GL_DEPTH32F_STENCIL8, "D32FS8", 5, true, true),
    depth(GL_STENCIL_INDEX8, "S8", 1, false, true),
    compressed(GL_ETC1_RGB8_OES, "ETC1", 8), compressed(GL_COMPRESSED_RGB8_ETC2, "ETC2", 8),
    compressed(GL_COMPRESSED_SRGB8_ETC2, "ETC2", 8), compressed(GL_COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2, "ETC2", 8),
    compressed(GL_COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2, "ETC2", 8),
    compressed(GL_COMPRESSED_RGBA8_ETC2_EAC, "ETC2", 16), compressed(GL_COMPRESSED_SRGB8_ALPHA8_ETC2_EAC, "ETC2", 16),
    compressed(GL_COMPRESSED_R11_EAC, "EAC", 8), compressed(GL_COMPRESSED_SIGNED_R11_EAC, "EAC", 8),
    compressed(GL_COMPRESSED_RG11_EAC, "EAC", 16), compressed(GL_COMPRESSED_SIGNED_RG11_EAC, "EAC", 16),
};
// clang-format on

constexpr GlFormat kUnknown{0, "unknown", 4, 4, Kind::Normalized};
/// A byte a pixel, which is the most that ASTC, BC or PVRTC takes.
constexpr GlFormat kOtherCompressed = compressed(0, "compressed", 16);

bool is_other_compressed(GLenum format) {
    constexpr GLenum kRanges[][2] = {
        {GL_COMPRESSED_RGBA_ASTC_4x4, GL_COMPRESSED_SRGB8_ALPHA8_ASTC_6x6x6_OES},
        {GL_COMPRESSED_RGB_S3TC_DXT1_EXT, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT},
        {GL_COMPRESSED_SRGB_S3TC_DXT1_EXT, GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT},
        {GL_COMPRESSED_RED_RGTC1_EXT, GL_COMPRESSED_SIGNED_RED_GREEN_RGTC2_EXT},
        {GL_COMPRESSED_RGBA_BPTC_UNORM_EXT, GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT_EXT},
        {GL_COMPRESSED_RGB_PVRTC_4BPPV1_IMG, GL_COMPRESSED_RGBA_PVRTC_2BPPV1_IMG},
    };
    return std::any_of(std::begin(kRanges), std::end(kRanges),
                       [&](const GLenum* range) { return format >= range[0] && format <= range[1]; });
}

GLenum sized_format(GLenum format, GLenum type) {
    const auto by_type = [&](GLenum bytes, GLenum halves, GLenum floats) {
        return type == GL_FLOAT ? floats : type == GL_HALF_FLOAT || type == GL_HALF_FLOAT_OES ? halves : bytes;
    };
    switch (format) {
        case GL_RGBA:
            if (type == GL_UNSIGNED_SHORT_4_4_4_4) return GL_RGBA4;
            if (type == GL_UNSIGNED_SHORT_5_5_5_1) return GL_RGB5_A1;
            return type == GL_UNSIGNED_INT_2_10_10_10_REV ? GL_RGB10_A2 : by_type(GL_RGBA8, GL_RGBA16F, GL_RGBA32F);
        case GL_RGB: return type == GL_UNSIGNED_SHORT_5_6_5 ? GL_RGB565 : by_type(GL_RGB8, GL_RGB16F, GL_RGB32F);
        case GL_RG: return by_type(GL_RG8, GL_RG16F, GL_RG32F);
        case GL_RED: return by_type(GL_R8, GL_R16F, GL_R32F);
        case GL_ALPHA: return by_type(GL_ALPHA8_EXT, GL_R16F, GL_R32F);
        case GL_LUMINANCE: return by_type(GL_LUMINANCE8_EXT, GL_R16F, GL_R32F);
        case GL_LUMINANCE_ALPHA: return by_type(GL_LUMINANCE8_ALPHA8_EXT, GL_RG16F, GL_RG32F);
        case GL_BGRA_EXT: return GL_BGRA8_EXT;
        case GL_SRGB_EXT: return GL_SRGB8;
        case GL_SRGB_ALPHA_EXT: return GL_SRGB8_ALPHA8;
        case GL_DEPTH_COMPONENT:
            return type == GL_UNSIGNED_SHORT ? GL_DEPTH_COMPONENT16
                                             : by_type(GL_DEPTH_COMPONENT24, 0, GL_DEPTH_COMPONENT32F);
        case GL_DEPTH_STENCIL: return GL_DEPTH24_STENCIL8;
        default: return format;
    }
}

}  // namespace

uint64_t GlFormat::bytes_of(Size size) const {
    const auto blocks = [](int pixels, int side) { return int((int64_t{pixels} + side - 1) / side); };
    return Size{blocks(size.width, block.width), blocks(size.height, block.height)}.area() * bytes;
}

const GlFormat& format_of(GLenum internal_format, GLenum type) {
    const GLenum sized = sized_format(internal_format, type);
    for (const GlFormat& format : kFormats) {
        if (format.sized == sized) return format;
    }
    return is_other_compressed(sized) ? kOtherCompressed : kUnknown;
}

}  // namespace kachel::doctor
