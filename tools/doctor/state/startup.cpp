#include "state/startup.h"

namespace kachel::doctor {

void Startup::restart(uint64_t age) {
    *this = {};
    age_ = age;
}

uint64_t Startup::end_frame(Frame frame) {
    if (steady_frames_ == 1 && is_young() && frame.targets > last_.targets) steady_frames_ = 0;
    const bool is_steady = steady_frames_ > 0 || !is_young() || (age_ >= 1 && frame.creations == 0) ||
                           (age_ >= 2 && frame.creations == last_.creations);
    last_ = frame;
    ++age_;
    return steady_frames_ += is_steady ? 1 : 0;
}

}  // namespace kachel::doctor
