#include "stream/frame_clock.h"

#include <algorithm>

namespace kachel::doctor {
namespace {

/// How many pieces with only weaker markers show that a program has dropped even an old habit.
constexpr uint64_t kPatience = 32;
constexpr uint64_t kPatienceForSwaps = 1024;
/// So many pieces may be loading.
constexpr uint64_t kLoadingPieces = 10;

}  // namespace

bool is_draw(Call call) {
    switch (call) {
        case Call::glDrawArrays:
        case Call::glDrawArraysIndirect:
        case Call::glDrawArraysInstanced:
        case Call::glDrawArraysInstancedBaseInstanceEXT:
        case Call::glDrawElements:
        case Call::glDrawElementsBaseVertex:
        case Call::glDrawElementsIndirect:
        case Call::glDrawElementsInstanced:
        case Call::glDrawElementsInstancedBaseInstanceEXT:
        case Call::glDrawElementsInstancedBaseVertex:
        case Call::glDrawElementsInstancedBaseVertexBaseInstanceEXT:
        case Call::glDrawRangeElements:
        case Call::glDrawRangeElementsBaseVertex:
        case Call::glMultiDrawArraysEXT:
        case Call::glMultiDrawArraysIndirectEXT:
        case Call::glMultiDrawElementsBaseVertexEXT:
        case Call::glMultiDrawElementsEXT:
        case Call::glMultiDrawElementsIndirectEXT: return true;
        default: return false;
    }
}

bool is_clear(Call call) {
    return call == Call::glClear || call == Call::glClearBufferfi || call == Call::glClearBufferfv ||
           call == Call::glClearBufferiv || call == Call::glClearBufferuiv;
}

bool is_swap(Call call) {
    return call == Call::eglSwapBuffers || call == Call::eglSwapBuffersWithDamageEXT ||
           call == Call::eglSwapBuffersWithDamageKHR;
}

FrameClock::Marker FrameClock::marker_of(Call call) {
    switch (call) {
        case Call::glFlush: return Flush;
        case Call::glReadPixels:
        case Call::glReadnPixels: return ReadBack;
        case Call::glFenceSync:
        case Call::eglCreateSync: return Fence;
        case Call::glFinish:
        case Call::eglWaitClient:
        case Call::eglWaitGL: return Finish;
        case Call::glBlitFramebuffer:
        case Call::glDispatchCompute:
        case Call::glDispatchComputeIndirect: return Work;
        default: return is_swap(call) ? Swap : is_draw(call) || is_clear(call) ? Work : None;
    }
}

void FrameClock::close_piece() {
    if (piece_ == Piece{}) return;
    repeats_a_piece_ = piece_ == last_piece_;
    last_piece_ = std::exchange(piece_, {});
    ++pieces_;
}

bool FrameClock::makes_a_habit(uint64_t gap) const {
    if (gap > kPatience || (gap <= 1 && !has_work_)) return false;
    // One glFinish after loading is no habit, nor is one among frames that are all alike.
    const bool is_first_use = gap == pieces_;
    return !is_first_use || (has_work_ && gap > 1 && gap <= kLoadingPieces && !repeats_a_piece_);
}

uint64_t FrameClock::patience() const {
    if (habit_ == Swap) return last_ending_ == Swap ? kPatienceForSwaps : kPatience;
    return std::min(habit_strength_, kPatience);
}

bool FrameClock::ends_frame(Marker marker) {
    close_piece();
    const uint64_t gap = pieces_ - std::exchange(last_uses_[marker], pieces_);
    Hindsight hindsight = Hindsight::None;
    if (marker == Swap) {
        habit_ = Swap;
        if (last_ending_ != None && last_ending_ != Swap) hindsight = Hindsight::NoneWasWhole;
    } else if (marker > habit_ && makes_a_habit(gap)) {
        habit_ = marker;
        habit_strength_ = gap;
        awaits_whole_frame_ = gap > 1 && pieces_ <= kLoadingPieces + 2 * gap;
    } else if (marker == habit_ && has_work_) {
        ++habit_strength_;
        if (std::exchange(awaits_whole_frame_, false)) hindsight = Hindsight::FirstWhole;
    } else if (marker < habit_) {
        if (!has_work_ || pieces_ - last_uses_[habit_] < patience()) return false;
        habit_ = marker;
        habit_strength_ = gap;
        awaits_whole_frame_ = false;
        if (frames_ < kLoadingPieces) hindsight = Hindsight::NoneWasWhole;
    }
    if (!std::exchange(has_work_, false)) return false;
    hindsight_ = hindsight;
    last_ending_ = marker;
    ++frames_;
    return true;
}

}  // namespace kachel::doctor
