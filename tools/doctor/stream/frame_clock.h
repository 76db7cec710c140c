#pragma once

#include <array>
#include <utility>

#include "stream/call.h"

namespace kachel::doctor {

/// Whether a call, by its core name, draws primitives.
bool is_draw(Call call);
bool is_clear(Call call);
bool is_swap(Call call);

/// Says where a process's frames end. A swap ends one. A program that does not swap is taken to end them with the
/// strongest of `glFinish`, a fence, `glReadPixels` and `glFlush` that it keeps using.
class FrameClock {
public:
    /// What a frame's end shows about the frames so far.
    enum class Hindsight {
        None,
        NoneWasWhole,  ///< They were loading, or fragments, or several frames in one.
        FirstWhole,    ///< The same, but for this one.
    };

    /// Takes the core name of every call that succeeded, in order. Returns whether the frame ends with it.
    bool tick(Call call) {
        const Marker marker = marker_of(call);
        if (marker == Work) {
            has_work_ = true;
            ++(is_clear(call) ? piece_.first : piece_.second);
        }
        return marker > Work && ends_frame(marker);
    }
    /// A program with a window will swap.
    void expect_swaps() { habit_ = Swap; }
    /// Of the frame that ended last.
    Hindsight hindsight() const { return hindsight_; }
    bool has_work() const { return has_work_; }

private:
    enum Marker { None, Work, Flush, ReadBack, Fence, Finish, Swap };
    /// The work between two markers: how many clears, and how much else.
    using Piece = std::pair<uint64_t, uint64_t>;

    static Marker marker_of(Call call);
    bool ends_frame(Marker marker);
    void close_piece();
    /// For a marker that is stronger than the habit, and was last used `gap` pieces ago.
    bool makes_a_habit(uint64_t gap) const;
    uint64_t patience() const;

    Piece piece_, last_piece_;
    bool repeats_a_piece_ = false;
    uint64_t pieces_ = 0;
    std::array<uint64_t, Swap + 1> last_uses_{};  ///< For each marker, the pieces before it.
    Marker habit_ = Flush;
    uint64_t habit_strength_ = 0;  ///< The pieces in its first frame, and one for each frame since.
    bool awaits_whole_frame_ = false;
    uint64_t frames_ = 0;
    Marker last_ending_ = None;
    bool has_work_ = false;
    Hindsight hindsight_ = Hindsight::None;
};

}  // namespace kachel::doctor
