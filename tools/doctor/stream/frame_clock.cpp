#include "stream/frame_clock.h"

#include <algorithm>

namespace kachel::doctor {
namespace {

/// How many weaker markers in a row show that a program has dropped its habit.
constexpr int kPatience = 32;
constexpr int kPatienceForSwaps = 1024;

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

bool FrameClock::ends_frame(Marker marker) {
    // One glFinish after loading is no habit; a second is.
    const bool is_habit = marker == Swap || marker <= strongest_;
    strongest_ = std::max(strongest_, marker);
    if (is_habit) habit_ = std::max(habit_, marker);
    if (!has_work_) return false;
    if (marker < habit_) {
        if (++passed_over_ < (last_ending_ == Swap ? kPatienceForSwaps : kPatience)) return false;
        habit_ = strongest_ = marker;
    }
    changed_habit_ = is_habit && last_ending_ != None && last_ending_ < marker;
    last_ending_ = marker;
    passed_over_ = 0;
    has_work_ = false;
    return true;
}

}  // namespace kachel::doctor
