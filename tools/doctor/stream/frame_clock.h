#pragma once

#include "stream/call.h"

namespace kachel::doctor {

/// Says where a process's frames end. A swap ends one. A program that does not swap is taken to end them with the
/// strongest of `glFinish`, a fence, `glReadPixels` and `glFlush` that it keeps using.
class FrameClock {
public:
    /// Takes the core name of every call that succeeded, in order. Returns whether the frame ends with it.
    bool tick(Call call) {
        const Marker marker = marker_of(call);
        if (marker == Work) has_work_ = true;
        return marker > Work && ends_frame(marker);
    }
    /// A program with a window will swap.
    void expect_swaps() { habit_ = Swap; }
    /// Whether the last frame was the first to end in a stronger way than those before, which may have been fragments.
    bool changed_habit() const { return changed_habit_; }
    bool has_work() const { return has_work_; }

private:
    enum Marker { None, Work, Flush, ReadBack, Fence, Finish, Swap };

    static Marker marker_of(Call call);
    bool ends_frame(Marker marker);

    Marker habit_ = Flush;
    Marker strongest_ = Flush;
    Marker last_ending_ = None;
    int passed_over_ = 0;
    bool has_work_ = false;
    bool changed_habit_ = false;
};

/// Whether a call, by its core name, draws primitives.
bool is_draw(Call call);
bool is_clear(Call call);
bool is_swap(Call call);

}  // namespace kachel::doctor
