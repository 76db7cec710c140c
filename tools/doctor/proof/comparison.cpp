#include "proof/comparison.h"

#include <algorithm>

#include <fmt/core.h>

namespace kachel::doctor {

std::optional<std::string> Comparison::obstacle() const {
    if (!original_.is_complete()) return "The replay did not finish.";
    if (!original_.log.unlinked_programs.empty()) return "The replay lacks the draws of programs that did not link.";
    const std::vector<Examination::Picture>& pictures = original_.results.pictures;
    if (pictures.empty()) return "The recording neither swaps nor reads pixels back, so it has no pictures to compare.";
    const uint64_t first = pictures.front().hash;
    const auto is_first = [first](const Examination::Picture& picture) { return picture.hash == first; };
    if (first <= kLastFlatHash && std::all_of(pictures.begin(), pictures.end(), is_first)) {
        return fmt::format(
            "Every picture is the same flat colour, so there is nothing to compare: the program shows nothing, or {} "
            "draws no pixels.",
            original_.results.report.driver);
    }
    return {};
}

Result<Replay> Comparison::run(bool poisons, std::vector<Fix> fixes, bool prices_each_fix) const {
    ReplayRequest request;
    request.gpu = gpu_;
    request.orders.poisons = poisons;
    request.orders.hashes_pictures = true;
    request.fixes = std::move(fixes);
    request.prices_each_fix = prices_each_fix;
    KACHEL_ASSIGN(Replay other, replay(recording_, request));
    if (other.outcome.was_interrupted) {
        original_.outcome = other.outcome;
        return Error{ErrorCode::Io, "The doctor was interrupted."};
    }
    if (!other.is_complete()) return Error{ErrorCode::Driver, "A further replay did not finish."};
    return other;
}

std::optional<uint64_t> Comparison::first_difference(const Replay& other) const {
    const std::vector<Examination::Picture>& ours = original_.results.pictures;
    const std::vector<Examination::Picture>& theirs = other.results.pictures;
    const auto [one, another] = std::mismatch(ours.begin(), ours.end(), theirs.begin(), theirs.end(),
                                              [](const auto& a, const auto& b) { return a.hash == b.hash; });
    if (one != ours.end()) return one->frame;
    return another != theirs.end() ? std::optional(another->frame) : std::nullopt;
}

Result<Comparison::Cause> Comparison::find_cause() const {
    KACHEL_ASSIGN(const Replay poisoned, run(true));
    const std::optional<uint64_t> spoilt = first_difference(poisoned);
    if (!spoilt) return Cause{Cause::Fixes, ""};
    KACHEL_ASSIGN(const Replay plain, run(false));
    if (const std::optional<uint64_t> frame = first_difference(plain)) {
        return Cause{Cause::Chance, fmt::format("Two plain replays already differ in frame {}, so equal or unequal "
                                                "pictures prove nothing.",
                                                *frame)};
    }
    return Cause{Cause::OwnInvalidates,
                 fmt::format("The program uses contents that it has invalidated: with them poisoned, the picture of "
                             "frame {} changes.",
                             *spoilt)};
}

std::string Comparison::sameness() const {
    const size_t count = original_.results.pictures.size();
    return count == 1 ? "the one picture is identical" : fmt::format("all {} pictures are identical", count);
}

}  // namespace kachel::doctor
