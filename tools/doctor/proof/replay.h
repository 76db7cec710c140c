#pragma once

#include "examination.h"
#include "proof/replay_filter.h"

namespace kachel::doctor {

/// The edits that one finding proposes.
using Fix = std::vector<PlacedEdit>;

struct ReplayRequest {
    GpuProfile gpu;
    Orders orders;  ///< Whether it poisons, takes thumbnails and hashes pictures.
    bool keeps_edits = false;
    std::vector<Fix> fixes;
    bool prices_each_fix = false;
};

struct Replay {
    struct FixResult {
        bool was_made = true;          ///< Every edit of it.
        uint64_t bytes_per_frame = 0;  ///< With this fix alone, if that was asked for.
    };

    Examination::Results results;  ///< Its report has notes on how the replay differs from the recording.
    Outcome outcome;
    ReplayLog log;
    std::vector<FixResult> fixes;

    bool is_complete() const {
        return !outcome.was_interrupted && outcome.exit_status == 0 && outcome.signal == 0 && !outcome.has_lost_records;
    }
    uint64_t bytes_per_frame() const { return results.report.frames.steady_mean().total(); }
    /// The fix of one of the report's findings.
    Fix fix_of(size_t finding) const;
};

/// Plays a recording through the layer, with no display.
Result<Replay> replay(const Recording& recording, const ReplayRequest& request);

}  // namespace kachel::doctor
