#pragma once

#include <string>
#include <vector>

#include "kachel/tile/traffic.h"

namespace kachel {

struct Report {
    std::string gpu;                 ///< The profile's name.
    std::vector<std::string> notes;  ///< What a reader must know to trust the figures.
    std::vector<FrameTraffic> frames;
};

/// Version 1 of the format in docs/traffic.md. Findings are averaged over the frames.
std::string to_json(const Report& report);

/// The passes of the last frame that drew any, as a table for a terminal.
std::string to_table(const Report& report);

}  // namespace kachel
