#pragma once

#include "view/screen.h"

namespace kachel::cli {

/// Sums frames up in a line, twice a second. Once they stop it says so, and then needs no more attention.
class TrafficMeter {
public:
    void count(const FrameTraffic& frame);
    /// Until `take_line` has one.
    Timeout time_to_next_line() const;
    std::optional<std::string> take_line();

private:
    using Clock = std::chrono::steady_clock;

    std::optional<Clock::time_point> since_;
    int frames_ = 0;
    uint64_t bytes_ = 0;
    uint64_t last_bytes_ = 0;
    size_t last_passes_ = 0;
};

}  // namespace kachel::cli
