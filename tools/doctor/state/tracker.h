#pragma once

#include "state/process_state.h"
#include "state/startup.h"
#include "stream/frame_clock.h"

namespace kachel::doctor {

/// Follows the state of one process's contexts through its records, and tells observers what each call means.
class Tracker {
public:
    /// In a replay, a call's number is the id of the `glDebugMessageInsert` before it.
    Tracker(std::vector<Observer*> observers, bool is_replay);

    void take(const Record& record);
    void finish();

    /// Those made with an OpenGL ES context.
    uint64_t calls() const { return calls_; }
    uint64_t next_ordinal() const { return next_ordinal_; }

private:
    void take_note(const Record& note);
    void take_egl(const Record& call, Call core);
    void take_gl(ContextState& gl, const Record& call, Call core);
    ContextState* current(uint32_t thread);
    void announce_target(ContextState& gl);
    void end_frame();

    std::vector<Observer*> call_observers_;
    ProcessState process_;
    bool is_replay_;
    Origin origin_;
    uint64_t next_ordinal_ = 0;
    uint64_t calls_ = 0;
    ContextState* last_context_ = nullptr;  ///< That of `last_thread_`, which saves a search for nearly every call.
    uint32_t last_thread_ = 0;

    FrameClock clock_;
    Startup startup_;
    int targets_ = 0;  ///< Bound in this frame.
};

}  // namespace kachel::doctor
