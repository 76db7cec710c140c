#pragma once

#include "proof/replay.h"

namespace kachel::doctor {

/// Replays a recording again, to fill in the proof of each finding that has a fix, and to note what they save together.
/// `original` is its plain replay, with the pictures' hashes and the edits.
void try_fixes(const Recording& recording, const GpuProfile& gpu, Replay& original);

/// Replays it with what the program invalidates poisoned, and notes whether the pictures change.
void try_poison(const Recording& recording, const GpuProfile& gpu, Replay& original);

}  // namespace kachel::doctor
