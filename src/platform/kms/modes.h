#pragma once

#include <vector>

#include <xf86drmMode.h>

#include "kachel/platform/kms.h"

namespace kachel::kms {

using Timings = drmModeModeInfo;

KmsMode mode_of(const Timings& timings);
bool same_timings(const Timings& a, const Timings& b);

/// Of the modes with the wanted size, the one nearest to the wanted rate and within half a hertz of it, so that 60
/// finds 59.94. With any rate, the first. Progressive modes go before interlaced ones. The error lists them all.
Result<Timings> choose_mode(const std::vector<Timings>& offered, const KmsMode& wanted);

}  // namespace kachel::kms
