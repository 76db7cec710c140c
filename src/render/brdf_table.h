#pragma once

#include <cstdint>
#include <vector>

namespace kachel {

inline constexpr int kBrdfTableSide = 32;

/// How much of an even light the specular lobe reflects: F0 times the first half float, plus the second.
/// N·V runs across and roughness down, each from 0 at the first texel's centre to 1 at the last's.
std::vector<uint32_t> make_brdf_table();

}  // namespace kachel
