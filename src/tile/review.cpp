#include "kachel/tile/review.h"

#include <algorithm>
#include <map>

#include "tile/text.h"

namespace kachel {
namespace {

using Status = Review::Status;

/// A live program's means move a little with the number of frames that it happens to draw.
constexpr double kTolerance = 0.02;

Review::Change change_of(uint64_t earlier_bytes, uint64_t bytes) {
    return {double(bytes) > double(earlier_bytes) * (1 + kTolerance) ? Status::Grown : Status::Known, earlier_bytes};
}

std::vector<Review::Suppression> suppress(std::vector<Finding>& findings, const std::vector<const Rule*>& rules) {
    std::vector<Review::Suppression> suppressions;
    for (const Rule* rule : rules) {
        const auto is_hidden = [&](const Finding& finding) { return finding.rule == rule; };
        Review::Suppression suppression{rule};
        for (const Finding& finding : findings) {
            if (!is_hidden(finding)) continue;
            ++suppression.findings;
            suppression.bytes_per_frame += finding.bytes_per_frame;
        }
        findings.erase(std::remove_if(findings.begin(), findings.end(), is_hidden), findings.end());
        if (suppression.findings > 0) suppressions.push_back(suppression);
    }
    return suppressions;
}

/// "texture 3 'sky'" without its 3, which changes when the program makes one more texture before it.
std::string without_number(std::string object) {
    const auto label = std::find(object.begin(), object.end(), '\'');
    object.erase(std::remove_if(object.begin(), label, [](char c) { return c >= '0' && c <= '9'; }), label);
    return object;
}

enum class Likeness { SameSymptom, SameObject, Renumbered };

bool is_alike(const Baseline::Entry& entry, const Finding& finding, Likeness likeness) {
    const bool has_label = entry.object.find('\'') != std::string::npos;
    if (likeness == Likeness::Renumbered)
        return has_label || change_of(entry.bytes_per_frame, finding.bytes_per_frame).status == Status::Known;
    return entry.object == tile::valid_utf8(finding.object) &&
           (likeness == Likeness::SameObject || entry.symptom == tile::valid_utf8(finding.symptom));
}

/// A finding is known by its rule and object. The likest pair first, then by rank.
Review::Comparison compare(const Report& report, const Baseline& baseline, const std::vector<const Rule*>& suppressed) {
    using Key = std::pair<std::string_view, std::string>;
    std::multimap<Key, const Baseline::Entry*> unpaired;
    for (const Baseline::Entry& entry : baseline.findings) {
        const auto hides_it = [&](const Rule* rule) { return rule->name == entry.rule; };
        if (std::none_of(suppressed.begin(), suppressed.end(), hides_it))
            unpaired.emplace(Key{entry.rule, without_number(entry.object)}, &entry);
    }

    Review::Comparison comparison;
    comparison.traffic = change_of(baseline.steady_bytes, report.frames.steady_mean().total());
    comparison.changes.resize(report.findings.size());
    for (const Likeness likeness : {Likeness::SameSymptom, Likeness::SameObject, Likeness::Renumbered}) {
        for (size_t index = 0; index < report.findings.size(); ++index) {
            if (comparison.changes[index].status != Status::New) continue;
            const Finding& finding = report.findings[index];
            const auto [first, last] =
                unpaired.equal_range({finding.rule->name, without_number(tile::valid_utf8(finding.object))});
            const auto pair = std::find_if(
                first, last, [&](const auto& entry) { return is_alike(*entry.second, finding, likeness); });
            if (pair == last) continue;
            comparison.changes[index] = change_of(pair->second->bytes_per_frame, finding.bytes_per_frame);
            unpaired.erase(pair);
        }
    }
    // A run that failed may only have stopped before the mistake.
    if (!report.failure.empty()) return comparison;
    for (const auto& [key, entry] : unpaired) comparison.fixed.push_back(*entry);
    return comparison;
}

}  // namespace

Review apply_policy(Report& report, const Policy& policy) {
    Review review{suppress(report.findings, policy.suppressed), policy.budget};
    review.is_over_budget = policy.budget && report.frames.steady_mean().total() > *policy.budget;
    if (policy.baseline) review.comparison = compare(report, *policy.baseline, policy.suppressed);
    return review;
}

bool passes(const Report& report, const Review& review) {
    if (!report.failure.empty() || review.is_over_budget) return false;
    if (review.comparison && review.comparison->traffic.status == Status::Grown) return false;
    for (size_t index = 0; index < report.findings.size(); ++index) {
        const bool is_known = review.comparison && review.comparison->changes[index].status == Status::Known;
        if (!is_known && report.findings[index].rule->severity != Rule::Severity::Note) return false;
    }
    return true;
}

}  // namespace kachel
