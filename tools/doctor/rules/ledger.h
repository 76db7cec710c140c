#pragma once

#include <functional>
#include <map>
#include <unordered_map>

#include "kachel/tile/finding.h"
#include "state/events.h"

namespace kachel::doctor {

/// Mixes values into a key.
template <class... Values>
uint64_t key_of(Values... values) {
    uint64_t key = 0x9E3779B97F4A7C15;
    for (const uint64_t value : {uint64_t(values)...}) {
        key = (key ^ value) * 0xFF51AFD7ED558CCD;
        key ^= key >> 32;
    }
    return key;
}

/// A finding, and what proving and showing it takes.
struct Diagnosis {
    Finding finding;
    Origin origin;
    std::vector<uint64_t> keys;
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
    /// The sightings of one start-up frame, or of all the steady ones.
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
        std::map<uint64_t, Tally> tallies;  ///< By frame, up to the first steady one.
        std::vector<Edit> edits;
    };

    Entry* entry(const Rule& rule, uint64_t key);
    Example* count(const Sighting& sighting);

    bool keeps_edits_;
    std::unordered_map<const Rule*, std::unordered_map<uint64_t, Entry>> entries_;
    uint64_t frames_ = 0;
    uint64_t steady_frames_ = 0;
};

}  // namespace kachel::doctor
