#pragma once

#include "options.h"

namespace kachel::cli {

// Exit statuses.
inline constexpr int kFindings = 1;
inline constexpr int kBadInput = 2;
inline constexpr int kNoDriver = 3;

/// `kachel render` and `kachel demo`.
Result<void> render(const Options& options);
Result<void> view(const Options& options);
Result<void> info(const Options& options);
/// Returns the exit status.
Result<int> run_doctor(const Options& options);

}  // namespace kachel::cli
