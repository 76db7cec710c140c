#pragma once

#include <cstdint>
#include <vector>

#include "asset/image/light_tree.h"

namespace kachel {

/// The levels of `Environment::cube_levels`.
std::vector<std::vector<uint32_t>> prefilter(const LightTree& sky);

}  // namespace kachel
