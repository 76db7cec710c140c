#pragma once

#include <cstdint>

#include "kachel/base/span.h"

namespace kachel::doctor {

inline constexpr uint32_t kVertexCacheEntries = 32;

/// How a list of indices uses its vertices.
struct IndexOrder {
    uint32_t indices = 0;  ///< Other than restarts.
    uint64_t range = 0;    ///< From the least to the greatest.
    uint32_t distinct = 0;
    uint32_t misses = 0;  ///< Of a first-in, first-out vertex cache.
};

/// In time linear in the number of indices, whatever their range.
IndexOrder analyze_indices(Span<const unsigned char> bytes, int index_size, bool restarts);

}  // namespace kachel::doctor
