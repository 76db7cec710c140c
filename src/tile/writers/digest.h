#pragma once

#include <vector>

#include "kachel/tile/report.h"

/// What a person is shown of a report.
namespace kachel::tile {

/// The findings of one rule.
struct FindingGroup {
    const Rule* rule = nullptr;
    std::vector<size_t> findings;  ///< Indices into the report's.
    uint64_t bytes_per_frame = 0;
};

/// Errors, then warnings, then notes, each with the dearest first.
std::vector<FindingGroup> group_by_rule(const Report& report);

/// The sum of the warnings whose fix was not rejected. They may overlap, so it is an upper bound.
uint64_t avoidable_bytes(const Report& report);

/// A steady frame if one drew anything: the one with thumbnails, or else the median. Null if no frame drew.
const FrameTraffic* typical_frame(const FrameLog& frames);

}  // namespace kachel::tile
