#pragma once

#include "options.h"

namespace kachel::cli {

/// `kachel render` and `kachel demo`.
Result<void> render(const Options& options);
Result<void> view(const Options& options);
Result<void> info();

}  // namespace kachel::cli
