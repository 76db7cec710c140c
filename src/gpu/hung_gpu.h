#pragma once

#include <chrono>

#include "base/fail.h"

namespace kachel {

/// A wait this long means that the GPU has hung.
inline constexpr std::chrono::minutes kHungGpu{5};

inline Error hung_gpu() {
    return fail(ErrorCode::Driver, "the GPU did not finish within {} minutes", kHungGpu.count());
}

}  // namespace kachel
