#include "proof/trials.h"

#include <algorithm>

#include <fmt/core.h>

#include "proof/comparison.h"

namespace kachel::doctor {
namespace {

using Cause = Comparison::Cause;

double megabytes(int64_t bytes) {
    return double(bytes) / 1e6;
}

/// Finds the largest set of fixes that leaves the pictures alone. All are tried at once, and a group that fails is
/// halved. Each trial includes the fixes accepted so far, so the last to pass verifies them all together.
class Trials {
public:
    Trials(const Recording& recording, const GpuProfile& gpu, Replay& original)
        : comparison_(recording, gpu, original), original_(original), report_(original.results.report) {
        for (size_t finding = 0; finding < report_.findings.size(); ++finding) {
            Fix fix = original.fix_of(finding);
            if (!fix.empty()) candidates_.push_back({&report_.findings[finding].proof, std::move(fix)});
        }
    }

    void run() {
        if (candidates_.empty()) {
            report_.notes.emplace_back("No fix was tried: no finding's fix is a clear or an invalidate.");
        } else if (const Result<void> judged = judge(); !judged) {
            for (const Candidate& candidate : candidates_) {
                *candidate.proof = {Proof::Verdict::NotTried, 0, judged.error().message};
            }
            report_.notes.push_back("No fix is proven or rejected. " + judged.error().message);
        } else {
            conclude();
        }
    }

private:
    struct Candidate {
        Proof* proof;
        Fix fix;
    };
    using Group = std::vector<const Candidate*>;

    static Error obstacle(std::string sentence) { return {ErrorCode::Unsupported, std::move(sentence)}; }

    Result<void> judge() {
        if (std::optional<std::string> sentence = comparison_.obstacle()) return obstacle(*sentence);
        Group all;
        for (const Candidate& candidate : candidates_) all.push_back(&candidate);
        KACHEL_ASSIGN(const Replay first, comparison_.run(poisons_, fixes_of(all), true));
        if (!first.results.pictures.empty() && first.results.pictures.front().hash == kNoPixelsHash) {
            return obstacle(fmt::format("{} draws no pixels, so there is nothing to compare.", report_.driver));
        }

        Group testable;
        for (size_t index = 0; index < all.size(); ++index) {
            Proof& proof = *all[index]->proof;
            if (!first.fixes[index].was_made) {
                proof.detail = "The fix was not tried: its calls cannot be inserted without disturbing the pass.";
            } else if (!precedes_a_picture(all[index]->fix)) {
                proof.detail = "The fix was not tried: no picture follows it.";
            } else {
                proof.saved_bytes_per_frame = saving(first.fixes[index].bytes_per_frame);
                testable.push_back(all[index]);
            }
        }
        if (comparison_.first_difference(first)) {
            KACHEL_ASSIGN(const Cause cause, comparison_.find_cause());
            if (cause.kind == Cause::Chance) return obstacle(cause.sentence);
            if (cause.kind == Cause::OwnInvalidates) {
                report_.notes.push_back(cause.sentence +
                                        " The fixes were tried with only their own discards poisoned.");
                poisons_ = false;
            }
        }
        return poisons_ && testable == all ? settle(all, first) : try_group(testable);
    }

    bool precedes_a_picture(const Fix& fix) const {
        const uint64_t last = original_.log.last_call_before_picture;
        return std::any_of(fix.begin(), fix.end(), [last](const PlacedEdit& edit) { return edit.number <= last; });
    }

    Result<void> try_group(const Group& group) {
        if (group.empty()) return {};
        Group together = accepted_;
        together.insert(together.end(), group.begin(), group.end());
        KACHEL_ASSIGN(const Replay trial, comparison_.run(poisons_, fixes_of(together)));
        return settle(group, trial);
    }

    /// `trial` had the group's fixes and the accepted ones.
    Result<void> settle(const Group& group, const Replay& trial) {
        const std::optional<uint64_t> frame = comparison_.first_difference(trial);
        if (!frame) {
            accepted_.insert(accepted_.end(), group.begin(), group.end());
            saved_together_ = saving(trial.bytes_per_frame());
        } else if (group.size() == 1) {
            *group[0]->proof = {
                Proof::Verdict::Rejected, 0,
                fmt::format("With this fix, and what it discards poisoned, the picture of frame {} changes.", *frame)};
        } else {
            const auto middle = group.begin() + group.size() / 2;
            KACHEL_TRY(try_group({group.begin(), middle}));
            return try_group({middle, group.end()});
        }
        return {};
    }

    void conclude() {
        for (const Candidate* candidate : accepted_) {
            Proof& proof = *candidate->proof;
            proof.verdict = Proof::Verdict::Proven;
            proof.detail =
                fmt::format("With its {} {} inserted, and what is discarded poisoned, {}.", candidate->fix.size(),
                            candidate->fix.size() == 1 ? "call" : "calls", comparison_.sameness());
        }
        if (accepted_.empty()) {
            report_.notes.push_back(fmt::format("Fixes proven: 0 of {}.", candidates_.size()));
            return;
        }
        const auto before = int64_t(original_.bytes_per_frame());
        report_.notes.push_back(fmt::format(
            "Fixes proven: {} of {}. Replayed together they save {:.2f} MB a frame, from {:.2f} to {:.2f}, and {}.",
            accepted_.size(), candidates_.size(), megabytes(saved_together_), megabytes(before),
            megabytes(before - saved_together_), comparison_.sameness()));
    }

    static std::vector<Fix> fixes_of(const Group& group) {
        std::vector<Fix> fixes;
        for (const Candidate* candidate : group) fixes.push_back(candidate->fix);
        return fixes;
    }

    int64_t saving(uint64_t bytes_per_frame) const {
        return int64_t(original_.bytes_per_frame()) - int64_t(bytes_per_frame);
    }

    Comparison comparison_;
    const Replay& original_;
    Report& report_;
    std::vector<Candidate> candidates_;
    bool poisons_ = true;  ///< What the program itself invalidates.
    Group accepted_;
    int64_t saved_together_ = 0;
};

Result<std::string> effect_of_poison(const Comparison& comparison) {
    if (std::optional<std::string> sentence = comparison.obstacle()) return "Poison was not tried. " + *sentence;
    KACHEL_ASSIGN(const Cause cause, comparison.find_cause());
    if (cause.kind != Cause::Fixes) return cause.sentence;
    return fmt::format("With what the program invalidates poisoned, {}.", comparison.sameness());
}

}  // namespace

void try_fixes(const Recording& recording, const GpuProfile& gpu, Replay& original) {
    Trials(recording, gpu, original).run();
}

void try_poison(const Recording& recording, const GpuProfile& gpu, Replay& original) {
    const Result<std::string> effect = effect_of_poison(Comparison(recording, gpu, original));
    original.results.report.notes.push_back(effect ? *effect : "Poison was not tried. " + effect.error().message);
}

}  // namespace kachel::doctor
