#pragma once

#include <cstdint>
#include <string>

#include "kachel/tile/traffic.h"

namespace kachel::tile {

/// A frame's passes and their total, in MB. Beyond `max_rows`, like passes share a row, and then the cheapest do.
std::string pass_table(const FrameTraffic& frame, size_t max_rows = SIZE_MAX);

}  // namespace kachel::tile
