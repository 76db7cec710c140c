#pragma once

#include <algorithm>

#include "kachel/tile/traffic.h"

namespace kachel::tile {

inline bool has_thumbnails(const FrameTraffic& frame) {
    return std::any_of(frame.passes.begin(), frame.passes.end(),
                       [](const HardwarePass& pass) { return pass.thumbnail != nullptr; });
}

}  // namespace kachel::tile
