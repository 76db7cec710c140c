#include "rules/ledger.h"

#include <algorithm>
#include <tuple>

#include "state/startup.h"

namespace kachel::doctor {
namespace {

/// Far more than anyone would read. A rule that reaches it takes no new entries.
constexpr size_t kMaxEntriesOfARule = 4096;
constexpr size_t kMaxMarks = 16;
/// Less is not worth a reader's time.
constexpr uint64_t kMinBytesAFrame = 256;
/// In so many steady frames, waste in just one comes from a change of scene.
constexpr uint64_t kLongRun = 8;

}  // namespace

Ledger::Entry* Ledger::entry(const Rule& rule, uint64_t key) {
    auto& entries = entries_[&rule];
    if (entries.size() < kMaxEntriesOfARule) return &entries[key];
    const auto found = entries.find(key);
    return found == entries.end() ? nullptr : &found->second;
}

Ledger::Example* Ledger::count(const Sighting& sighting) {
    Entry* found = entry(*sighting.rule, sighting.key);
    if (!found || found->is_acquitted) return nullptr;
    found->when = sighting.when;
    const uint64_t frame = sighting.origin.frame;
    // The first steady frames may yet be taken back, so each has a tally of its own.
    Tally& tally = found->tallies[std::min(frame, first_steady_frame() + Startup::kMaxFrames)];
    if (tally.count == 0 || frame > tally.last_frame) ++tally.frames;
    tally.last_frame = std::max(tally.last_frame, frame);
    tally.bytes += sighting.bytes;
    if (tally.count++ > 0) return nullptr;
    tally.first.origin = sighting.origin;
    return &tally.first;
}

void Ledger::add_edit(const Rule& rule, uint64_t key, const Edit& edit) {
    Entry* found = keeps_edits_ ? entry(rule, key) : nullptr;
    if (found && !found->is_acquitted) found->edits.push_back(edit);
}

void Ledger::add_mark(const Rule& rule, uint64_t key, Mark mark) {
    Entry* found = entry(rule, key);
    if (!found) return;
    const auto is_same = [&](Mark other) { return other.use_id == mark.use_id && other.is_load == mark.is_load; };
    const auto same = std::find_if(found->marks.begin(), found->marks.end(), is_same);
    if (same != found->marks.end()) {
        same->last_frame = std::max(same->last_frame, mark.last_frame);
    } else if (found->marks.size() < kMaxMarks) {
        found->marks.push_back(mark);
    }
}

void Ledger::acquit(const Rule& rule, uint64_t key) {
    if (Entry* found = entry(rule, key)) *found = {When::Steady, true};
}

void Ledger::yield(const Rule& rule, uint64_t key, const Rule& to_rule, uint64_t to_key) {
    if (Entry* found = entry(rule, key)) found->yields_to = {&to_rule, to_key};
}

void Ledger::end_frame(const FrameEnd& end) {
    frames_ = end.frame + 1;
    steady_frames_ = end.steady_frames;
}

std::optional<Ledger::Tally> Ledger::verdict_on(const Entry& entry) const {
    const bool counts_startup = entry.when == When::Ever || (entry.when == When::Steady && !is_steady());
    Tally sum;
    for (const auto& [frame, tally] : entry.tallies) {
        const bool is_in_steady_frame = is_steady() && frame >= first_steady_frame();
        if (!is_in_steady_frame && !counts_startup) continue;
        if (sum.count == 0) sum.first = tally.first;
        sum.count += tally.count;
        if (is_steady() && !is_in_steady_frame) continue;
        sum.bytes += tally.bytes;
        sum.frames += tally.frames;
    }
    if (sum.count == 0 || (entry.when == When::Repeated && sum.frames < std::min<uint64_t>(2, steady_frames_)))
        return {};
    // The run may have ended within a frame.
    const bool costs_bytes = sum.bytes > 0;
    sum.bytes /= std::max({is_steady() ? steady_frames_ : frames_, sum.frames, uint64_t{1}});
    const bool is_trifle = sum.bytes < kMinBytesAFrame || (sum.frames == 1 && steady_frames_ >= kLongRun);
    if (costs_bytes && is_trifle && entry.when != When::Ever) return {};
    return sum;
}

bool Ledger::yields(const Entry& entry) const {
    const auto [rule, key] = entry.yields_to;
    const auto entries = entries_.find(rule);
    if (entries == entries_.end()) return false;
    const auto other = entries->second.find(key);
    return other != entries->second.end() && verdict_on(other->second);
}

std::vector<Diagnosis> Ledger::diagnoses() const {
    std::map<std::tuple<std::string_view, std::string, std::string>, Diagnosis> merged;
    for (const auto& [rule, entries] : entries_) {
        for (const auto& [key, entry] : entries) {
            const std::optional<Tally> tally = verdict_on(entry);
            if (!tally || yields(entry)) continue;
            const auto& [origin, text] = tally->first;
            Diagnosis& diagnosis = merged[{rule->name, text.object, text.symptom}];
            Finding& finding = diagnosis.finding;
            if (!finding.rule || origin.ordinal < diagnosis.origin.ordinal) diagnosis.origin = origin;
            finding = {rule, text.symptom, text.object, finding.bytes_per_frame + tally->bytes,
                       finding.count + tally->count};
            finding.call = {std::string(name_of(diagnosis.origin.call)), diagnosis.origin.number,
                            diagnosis.origin.frame};
            finding.condition = text.condition;
            diagnosis.marks.insert(diagnosis.marks.end(), entry.marks.begin(), entry.marks.end());
            diagnosis.edits.insert(diagnosis.edits.end(), entry.edits.begin(), entry.edits.end());
        }
    }
    std::vector<Diagnosis> all;
    all.reserve(merged.size());
    for (auto& [name, diagnosis] : merged) all.push_back(std::move(diagnosis));
    return all;
}

}  // namespace kachel::doctor
