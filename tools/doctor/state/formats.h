#pragma once

#include <string_view>

#include "kachel/base/rect.h"
#include "stream/api.h"

namespace kachel::doctor {

struct GlFormat {
    enum class Kind { Normalized, Srgb, Float, Integer, DepthStencil, Compressed };

    GLenum sized;
    std::string_view name;  ///< As in the engine's reports, where it has the format.
    int bytes;              ///< Of a pixel in memory, so 4 for RGB8 and for 24-bit depth. Of a block, if compressed.
    int channels;           ///< Of colour.
    Kind kind;
    bool has_depth = false;
    bool has_stencil = false;
    Size block{1, 1};

    bool is_packed() const { return has_depth && has_stencil; }
    uint64_t bytes_of(Size size) const;
};

/// `type` is needed only for an unsized format. One that is unknown is taken to be 4 bytes, and is named so.
const GlFormat& format_of(GLenum internal_format, GLenum type = GL_UNSIGNED_BYTE);

}  // namespace kachel::doctor
