#pragma once

#include <glm/mat3x3.hpp>

#include "kachel/base/math.h"

namespace kachel {

using Mat3 = glm::mat<3, 3, float, glm::packed_highp>;

/// What a particular screen needs. None of it adds a pass.
struct Panel {
    int quarter_turns = 0;  ///< The picture is turned clockwise within the output, for a screen mounted on its side.
    Mat3 color_matrix{1};   ///< Multiplies linear display light, after the tone map.
    int dither_bits = 0;    ///< From 1 to 8: dithers to this many bits a channel. 0: off.

    friend bool operator==(const Panel& a, const Panel& b) {
        return a.quarter_turns == b.quarter_turns && a.color_matrix == b.color_matrix && a.dither_bits == b.dither_bits;
    }
};

}  // namespace kachel
