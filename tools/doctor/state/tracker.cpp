#include "state/tracker.h"

#include <algorithm>

#include "state/step.h"

namespace kachel::doctor {
namespace {

const Handlers& handlers() {
    static const Handlers all = [] {
        Handlers made;
        for (const auto track :
             {track_buffers, track_commands, track_draws, track_fixed_state, track_framebuffers, track_labels,
              track_programs, track_synchronization, track_textures, track_vertex_arrays}) {
            track(made);
        }
        return made;
    }();
    return all;
}

}  // namespace

Tracker::Tracker(std::vector<Observer*> observers, bool is_replay) : process_(observers), is_replay_(is_replay) {
    std::copy_if(observers.begin(), observers.end(), std::back_inserter(call_observers_),
                 [](const Observer* observer) { return observer->wants_every_call(); });
}

ContextState* Tracker::current(uint32_t thread) {
    if (!last_context_ || thread != last_thread_) {
        last_thread_ = thread;
        last_context_ = find_in(process_.current, thread);
    }
    return last_context_ && last_context_->is_es ? last_context_ : nullptr;
}

void Tracker::take(const Record& record) {
    if (is_note(record.call)) return take_note(record);
    const Call core = core_of(record.call);
    if (!record.is_inserted) origin_.ordinal = next_ordinal_++;
    if (!is_replay_) {
        origin_.number = origin_.ordinal;
    } else if (core == Call::glDebugMessageInsert) {
        origin_.number = record.u32(2);
        const Span<const GLuint> names = record.payload<GLuint>();
        process_.recorded_names.assign(names.begin(), names.end());
        return;
    }
    origin_.site = record.site;
    origin_.call = record.call;

    if (is_egl(core)) {
        take_egl(record, core);
    } else if (ContextState* gl = current(record.thread)) {
        take_gl(*gl, record, core);
    }
}

void Tracker::take_note(const Record& note) {
    if (note.call == Call::DriverNote || note.call == Call::SurfaceNote) {
        track_egl(process_, note, origin_);
        if (note.call == Call::SurfaceNote && note.word(surface_note::IsWindow) != 0) clock_.expect_swaps();
    }
    ContextState* gl = current(note.thread);
    if (!gl) return;
    gl->is_replayed = is_replay_;
    Step step{process_, *gl, note, origin_};
    if (note.call == Call::ProgramNote) take_program_note(step);
    if (note.call == Call::SurfaceNote) announce_target(*gl);
    if (note.call == Call::ClientVerticesNote) {
        const Span<const float> values = note.payload<float>();
        gl->client_vertices[note.i32(client_vertices_note::Location)].assign(values.begin(), values.end());
    }
}

void Tracker::take_egl(const Record& call, Call core) {
    if (call.result() == 0) return;
    last_context_ = nullptr;
    track_egl(process_, call, origin_);
    ContextState* gl = current(call.thread);
    if (!gl) return;
    announce_target(*gl);
    for (Observer* observer : call_observers_) observer->on_call({gl, origin_}, call, false);
    if (clock_.tick(core)) end_frame();
}

void Tracker::take_gl(ContextState& gl, const Record& call, Call core) {
    ++calls_;
    Step step{process_, gl, call, origin_};
    if (call.error != 0) {
        if (core == Call::glBindVertexArray) find_foreign(step, &ContextState::vertex_arrays, call.u32(0));
        if (core == Call::glBindFramebuffer && gl.framebuffers.count(call.u32(1)) == 0)
            find_foreign(step, &ContextState::framebuffers, call.u32(1));
        process_.tell(&Observer::on_failure, step.event(), call);
    } else if (const Handlers::Handler handler = handlers()[core]) {
        handler(step);
        if (step.changes_state) {
            ++gl.state_version;
            announce_target(gl);
        }
    }
    if (call.is_inserted) return;  // The program did not make it.
    for (Observer* observer : call_observers_)
        observer->on_call({&gl, origin_}, call, step.sets_state && !step.changes_state);
    if (call.error == 0 && clock_.tick(core)) end_frame();
}

void Tracker::announce_target(ContextState& gl) {
    const TargetRef& target = process_.target(*gl.draw_framebuffer);
    if (target == gl.announced_target) return;
    const TargetRef before = std::exchange(gl.announced_target, target);
    if (!before || before->framebuffer != target->framebuffer || before->draw_buffers != target->draw_buffers ||
        !before->has_same_images(*target)) {
        ++targets_;
        process_.tell(&Observer::on_target, Event{&gl, origin_}, target);
    }
}

void Tracker::end_frame() {
    using Hindsight = FrameClock::Hindsight;
    if (clock_.hindsight() != Hindsight::None) startup_.restart(clock_.hindsight() == Hindsight::FirstWhole ? 1 : 0);
    const uint64_t steady_frames = startup_.end_frame({process_.creations, std::exchange(targets_, 0)});
    process_.tell(&Observer::on_frame_end, FrameEnd{origin_.frame, steady_frames, origin_});
    process_.begin_frame();
    ++origin_.frame;
}

void Tracker::finish() {
    if (origin_.frame == 0 && clock_.has_work()) {
        for (const auto& [thread, gl] : process_.current) {
            if (gl->is_es)
                process_.tell(&Observer::on_synchronize, Synchronize{{gl.get(), origin_}, Synchronize::Kind::Release});
        }
        end_frame();
    }
    process_.tell(&Observer::on_exit);
}

}  // namespace kachel::doctor
