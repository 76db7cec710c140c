#pragma once

#include "proof/recorded_surfaces.h"

namespace kachel::doctor {

/// What a replay showed, beside its calls.
struct ReplayLog {
    struct Place {
        uint32_t number;
        Call call;  ///< The core name.
    };

    std::vector<Place> places;  ///< By ordinal, if they were asked for.
    std::set<size_t> edits_made;
    std::set<std::string> lost_calls;  ///< Failed for want of an extension.
    std::set<uint64_t> unlinked_programs;
    bool lacked_tile_samples = false;
    size_t swaps = 0;
    uint64_t last_call_before_picture = 0;  ///< Its number.
};

/// Turns the records of eglretrace into those that the recorded program would have made. Before each call it puts an
/// inserted `glDebugMessageInsert` whose id is the call's number in the recording, and whose payload is the names
/// that a `glGen*` call gave there.
class ReplayFilter : public RecordSink {
public:
    struct Listener {
        RecordSink* sink;
        size_t fix;  ///< The one whose edits it hears, or `kAllFixes`.
    };
    static constexpr size_t kAllFixes = SIZE_MAX;

    /// `fix_of_edit` has an entry for each edit that the layer inserts.
    ReplayFilter(const Recording& recording, std::vector<Listener> listeners, std::vector<size_t> fix_of_edit,
                 bool keeps_places, ReplayLog& log);

    void take(const Record& record) override;

private:
    void take_note(const Record& note);
    void take_edit(const Record& call);
    void take_egl(const Record& call);
    void take_replayed(const Record& call);
    void take_fence_poll(const Record& wait);
    void take_failure(const Record& call);
    bool lacks_recorded_extensions() const;
    /// Gives the call its number, and unless it is inserted, an ordinal.
    void pass_on_call(const Record& call, uint64_t number);
    void pass_on(const Record& record);

    const Recording& recording_;
    std::vector<Listener> listeners_;
    std::vector<size_t> fix_of_edit_;
    bool keeps_places_;
    ReplayLog& log_;

    RecordedSurfaces surfaces_;
    Extensions extensions_;  ///< Of the replay's driver.
    uint64_t number_ = 0;
    std::string awaited_;  ///< The call that the last marker announced, as printed, until it comes.
    uint64_t next_ordinal_ = 0;
    std::map<uint32_t, uint64_t> last_work_;  ///< For each thread, the ordinal of a draw, clear or blit.
};

}  // namespace kachel::doctor
