#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kachel/tile/report.h"

/// Whether a report should fail a build.
namespace kachel {

/// What an earlier report found.
struct Baseline {
    struct Entry {
        std::string rule;
        std::string object;
        std::string symptom;
        uint64_t bytes_per_frame = 0;
    };

    uint64_t steady_bytes = 0;
    std::vector<Entry> findings;
};

/// Reads a JSON report, which must be for the same profile.
Result<Baseline> load_baseline(const std::string& path, const GpuProfile& profile);

struct Policy {
    std::vector<const Rule*> suppressed;
    std::optional<uint64_t> budget;  ///< The most bytes that the mean steady frame may move.
    std::optional<Baseline> baseline;
};

/// A report, held against a policy. An empty one is that of an empty policy.
struct Review {
    struct Suppression {
        const Rule* rule = nullptr;
        uint64_t findings = 0;
        uint64_t bytes_per_frame = 0;
    };
    enum class Status { New, Grown, Known };
    struct Change {
        Status status = Status::New;
        uint64_t earlier_bytes = 0;
    };
    struct Comparison {
        std::vector<Change> changes;  ///< One for each of the report's findings.
        std::vector<Baseline::Entry> fixed;
        Change traffic;  ///< Of the mean steady frame.
    };

    std::vector<Suppression> suppressions;  ///< Only those that hid something.
    std::optional<uint64_t> budget;
    bool is_over_budget = false;
    std::optional<Comparison> comparison;
};

/// Takes the suppressed findings out of the report.
Review apply_policy(Report& report, const Policy& policy);

/// Not over budget, and with no error or warning; or, given a baseline, with none that is new and nothing grown.
bool passes(const Report& report, const Review& review);

}  // namespace kachel
