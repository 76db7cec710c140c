// What a workload measures of itself. Each result is one line on standard output: `RESULT name=value ...`.
#pragma once

#include <vector>

namespace peers {

/// The user and system time of all threads since the process began.
void report_first_frame();
/// The frames drawn while nothing changed.
void report_idle(int frames);

/// Lets WARM frames pass, and then measures FRAMES more. Under `callgrind --instr-atstart=no`, the first dump holds
/// just those.
class FrameMeter {
public:
    FrameMeter();

    /// Call it after each frame. Returns true once it has reported.
    bool finished();

private:
    int warm_frames_;
    int measured_frames_;
    int frame_ = 0;
    double previous_ = 0;
    std::vector<double> times_;
};

}  // namespace peers
