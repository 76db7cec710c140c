#pragma once

#include <atomic>
#include <mutex>

#include "stream/frame_clock.h"

namespace kachel::doctor::layer {

/// Decides when to take thumbnails: as each run of draws on a framebuffer ends, in frames 0, 1, 2, 4, 8 and so on.
class Photographer {
public:
    void before_call(Call call, const uint64_t* arguments);
    /// Only of calls that succeeded.
    void after_call(Call call, const uint64_t* arguments, uint64_t ordinal);

private:
    /// Bounds the cost of a program whose frames have no end that can be told.
    static constexpr int kMostInAFrame = 256;

    void end_run(bool is_at_swap);

    std::mutex mutex_;
    FrameClock clock_;
    uint64_t frame_ = 0;
    std::atomic<int> left_in_frame_ = kMostInAFrame;
};

}  // namespace kachel::doctor::layer
