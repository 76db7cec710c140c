#include "platform/kms/modes.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/fail.h"

namespace kachel::kms {
namespace {

constexpr double kToleranceHz = 0.5;

bool is_interlaced(const Timings& timings) {
    return (timings.flags & DRM_MODE_FLAG_INTERLACE) != 0;
}

std::string name_of(const KmsMode& mode) {
    const std::string size = fmt::format("{}x{}", mode.size.width, mode.size.height);
    return mode.refresh_hz == 0 ? size : fmt::format("{}@{:.5g}", size, std::round(mode.refresh_hz * 100) / 100);
}

}  // namespace

KmsMode mode_of(const Timings& timings) {
    // `vrefresh` is rounded to whole hertz, too coarse for predicting a vertical blank.
    double clocks_per_picture = double(timings.htotal) * timings.vtotal * std::max<int>(timings.vscan, 1);
    if (is_interlaced(timings)) clocks_per_picture /= 2;
    if (timings.flags & DRM_MODE_FLAG_DBLSCAN) clocks_per_picture *= 2;
    return {{timings.hdisplay, timings.vdisplay},
            clocks_per_picture > 0 ? timings.clock * 1e3 / clocks_per_picture : 0};
}

bool same_timings(const Timings& a, const Timings& b) {
    const auto signal = [](const Timings& t) {
        return std::tie(t.clock, t.hdisplay, t.hsync_start, t.hsync_end, t.htotal, t.hskew, t.vdisplay, t.vsync_start,
                        t.vsync_end, t.vtotal, t.vscan, t.flags);
    };
    return signal(a) == signal(b);
}

Result<Timings> choose_mode(const std::vector<Timings>& offered, const KmsMode& wanted) {
    const auto distance = [&](const Timings& timings) {
        return wanted.refresh_hz == 0 ? 0 : std::abs(mode_of(timings).refresh_hz - wanted.refresh_hz);
    };
    const auto rank = [&](const Timings& timings) { return std::pair(is_interlaced(timings), distance(timings)); };
    const Timings* best = nullptr;
    for (const Timings& timings : offered) {
        const bool fits = mode_of(timings).size == wanted.size && distance(timings) <= kToleranceHz;
        if (fits && (!best || rank(timings) < rank(*best))) best = &timings;
    }
    if (best) return *best;

    std::string names;
    for (const Timings& timings : offered) names += (names.empty() ? "" : ", ") + name_of(mode_of(timings));
    return invalid("there is no mode {}; the modes are {}", name_of(wanted), names);
}

}  // namespace kachel::kms
