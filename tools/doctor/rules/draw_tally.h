#pragma once

#include "rules/ledger.h"

namespace kachel::doctor {

/// Some draws that have a mistake in common.
struct DrawTally {
    uint64_t draws = 0;
    uint64_t vertices = 0;
    Origin first;

    void add(const Draw& draw) {
        if (draws++ == 0) first = draw.origin;
        vertices += vertices_of(draw);
    }
    /// Whether they are enough to be worth a reader's time.
    bool is_material() const { return draws >= 4 || vertices >= 300; }
    /// "12 draws (3600 vertices)"
    std::string text() const;

    static uint64_t vertices_of(const Draw& draw) { return uint64_t(draw.count) * draw.instances; }
};

/// Makes one finding of all the draws of a frame that break a rule, with one of the largest as its example.
class FrameTally {
public:
    explicit FrameTally(const Rule& rule) : rule_(rule) {}

    /// `describe` returns the example's `Ledger::Text`, whose symptom is followed by the size of the tally.
    template <class Describe>
    void add(const Draw& draw, Describe describe) {
        const uint64_t vertices = DrawTally::vertices_of(draw);
        if (tally_.draws == 0 || vertices > 2 * example_vertices_) {
            example_ = draw.origin;
            example_vertices_ = vertices;
            text_ = describe();
        }
        tally_.add(draw);
    }
    const DrawTally& tally() const { return tally_; }
    void end_frame(Ledger& ledger) { end_frame(ledger, tally_.is_material()); }
    void end_frame(Ledger& ledger, bool is_material);

private:
    const Rule& rule_;
    DrawTally tally_;
    Origin example_;
    uint64_t example_vertices_ = 0;
    Ledger::Text text_;
};

/// Lets a check skip the draws whose state it has already looked at.
class StateWatch {
public:
    bool has_changed(const Context& context) {
        const bool is_same = context_ == context.id && version_ == context.state_version;
        context_ = context.id;
        version_ = context.state_version;
        return !is_same;
    }
    void forget() { context_ = 0; }

private:
    Id context_ = 0;
    uint64_t version_ = 0;
};

}  // namespace kachel::doctor
