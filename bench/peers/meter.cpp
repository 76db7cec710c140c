#include "meter.h"

#include <algorithm>
#include <cstdio>
#include <ctime>

#include "workloads.h"

#if __has_include(<valgrind/callgrind.h>)
#include <valgrind/callgrind.h>
#else
#define CALLGRIND_START_INSTRUMENTATION
#define CALLGRIND_DUMP_STATS
#endif

namespace peers {
namespace {

void report(const char* name, double value) {
    std::printf("RESULT %s=%.3f\n", name, value);
    std::fflush(stdout);
}

double cpu_milliseconds() {
    return 1e3 * double(std::clock()) / CLOCKS_PER_SEC;
}

}  // namespace

void report_first_frame() {
    report("cpu_ms", cpu_milliseconds());
}

void report_idle(int frames) {
    report("frames", frames);
}

FrameMeter::FrameMeter()
    : warm_frames_(std::max(1, setting("WARM", 10))), measured_frames_(std::max(1, setting("FRAMES", 60))) {
    times_.reserve(measured_frames_);
}

bool FrameMeter::finished() {
    const double now = cpu_milliseconds();
    if (++frame_ > warm_frames_) times_.push_back(now - previous_);
    previous_ = now;
    if (frame_ == warm_frames_) {
        CALLGRIND_START_INSTRUMENTATION;
    }
    if (frame_ < warm_frames_ + measured_frames_) return false;

    CALLGRIND_DUMP_STATS;
    std::sort(times_.begin(), times_.end());
    report("cpu_ms", times_[times_.size() / 2]);
    return true;
}

}  // namespace peers
