#pragma once

#include <map>

#include "kachel/base/rect.h"
#include "proof/record_copy.h"
#include "proof/recording.h"

namespace kachel::doctor {

/// Shows a replay's surfaces as the program had them. eglretrace makes each a small pbuffer, and replaces it with a
/// larger one at any larger viewport that is set while framebuffer 0 is bound, even if it is meant for the next.
class RecordedSurfaces {
public:
    explicit RecordedSurfaces(const Recording& recording) : recording_(recording) {}

    /// For one of eglretrace's EGL calls in the course of a replacement.
    void follow_replacement(const Record& call);
    /// With the surfaces' first handles, for any other.
    RecordCopy restore_call(const Record& call);
    RecordCopy restore_note(const Record& surface_note);
    /// Takes each replayed call of OpenGL ES. Returns a surface note to put before it, if it shows the true size.
    std::optional<RecordCopy> follow(const Record& call, bool is_fake);

private:
    struct Surface {
        std::optional<RecordCopy> note;
        Size size;
        Size replayed_size;
    };
    struct Context {
        uint64_t surface = 0;
        Size viewport_reach;
        bool draws_to_surface = true;
    };

    uint64_t id_of(uint64_t handle);
    Context& current(uint32_t thread) { return contexts_[current_contexts_[thread]]; }
    std::optional<RecordCopy> resize(uint64_t id, Size size, uint32_t thread);

    const Recording& recording_;
    std::map<uint64_t, uint64_t> ids_;  ///< By handle, which the driver may use again.
    uint64_t last_id_ = 0;
    std::map<uint64_t, Surface> surfaces_;
    std::map<uint64_t, Context> contexts_;
    std::map<uint32_t, uint64_t> current_contexts_;
};

}  // namespace kachel::doctor
