#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "kachel/tile/finding.h"
#include "state/events.h"

namespace kachel::doctor {

/// A load or a store to show as waste.
struct Mark {
    uint64_t use_id;
    bool is_load;
    uint64_t first_frame;
    uint64_t last_frame = first_frame;
};

/// A finding, and what proving and showing it takes.
struct Diagnosis {
    Finding finding;
    Origin origin;
    std::vector<Mark> marks;
    std::vector<Edit> edits;
};

/// Gathers one process's findings, in bounded memory. Repeats with the same rule and key are one entry.
class Ledger {
public:
    /// When a mistake counts.
    enum class When {
        Steady,    ///< In steady frames; in any, if the run ended before it had one.
        Repeated,  ///< In steady frames, and in more than one if there is more than one.
        Ever,
    };
    struct Text {
        std::string object;
        std::string symptom;
        std::string_view condition;  ///< See `Finding::condition`.
    };
    struct Sighting {
        const Rule* rule;
        uint64_t key;
        Origin origin;  ///< The call to point at. Its frame is the one that the bytes count in.
        uint64_t bytes = 0;
        When when = When::Steady;
    };

    explicit Ledger(bool keeps_edits) : keeps_edits_(keeps_edits) {}

    /// `describe` returns a `Text`, and is called only for a sighting that may be shown.
    template <class Describe>
    void add(const Sighting& sighting, Describe describe) {
        if (Example* example = count(sighting)) example->text = describe();
    }
    /// A part of the fix of an entry that was just added to.
    void add_edit(const Rule& rule, uint64_t key, const Edit& edit);
    void add_mark(const Rule& rule, uint64_t key, Mark mark);
    /// Leaves the entry out if the other, which says more, is reported.
    void yield(const Rule& rule, uint64_t key, const Rule& to_rule, uint64_t to_key);
    /// The program sometimes needs what the entry calls waste, so it is never reported.
    void acquit(const Rule& rule, uint64_t key);

    void end_frame(const FrameEnd& end);
    /// Whether a steady frame has ended.
    bool is_steady() const { return steady_frames_ > 0; }

    /// In no order. Entries with the same rule, object and symptom are merged.
    std::vector<Diagnosis> diagnoses() const;

private:
    struct Example {
        Origin origin;
        Text text;
    };
    /// The sightings of one frame, or of all after the first few steady ones.
    struct Tally {
        Example first;
        uint64_t count = 0;
        uint64_t bytes = 0;
        uint64_t frames = 0;
        uint64_t last_frame = 0;
    };
    struct Entry {
        When when = When::Steady;
        bool is_acquitted = false;
        std::map<uint64_t, Tally> tallies;  ///< By frame.
        std::vector<Edit> edits;
        std::vector<Mark> marks;
        std::pair<const Rule*, uint64_t> yields_to;
    };

    Entry* entry(const Rule& rule, uint64_t key);
    Example* count(const Sighting& sighting);
    /// While there is none, the present frame.
    uint64_t first_steady_frame() const { return frames_ - steady_frames_; }
    /// Empty if the entry is not to be reported. Its bytes are a frame's.
    std::optional<Tally> verdict_on(const Entry& entry) const;
    bool yields(const Entry& entry) const;

    bool keeps_edits_;
    std::unordered_map<const Rule*, std::unordered_map<uint64_t, Entry>> entries_;
    uint64_t frames_ = 0;
    uint64_t steady_frames_ = 0;
};

}  // namespace kachel::doctor
