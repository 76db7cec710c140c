#pragma once

#include "proof/replay.h"

namespace kachel::doctor {

/// Replays a recording with changes, and compares its pictures with those of the plain replay.
class Comparison {
public:
    /// Why a replay with poison in it differs.
    struct Cause {
        enum Kind { Fixes, OwnInvalidates, Chance };

        Kind kind;
        std::string sentence;  ///< Empty for `Fixes`.
    };

    Comparison(const Recording& recording, const GpuProfile& gpu, Replay& original)
        : recording_(recording), gpu_(gpu), original_(original) {}

    /// A sentence, if equal pictures would mean nothing.
    std::optional<std::string> obstacle() const;
    /// Fails if it does not finish.
    Result<Replay> run(bool poisons, std::vector<Fix> fixes = {}, bool prices_each_fix = false) const;
    /// The frame of the first picture that is not the same.
    std::optional<uint64_t> first_difference(const Replay& other) const;
    /// By one or two replays with no fixes.
    Result<Cause> find_cause() const;
    /// "all 5 pictures are identical"
    std::string sameness() const;

private:
    const Recording& recording_;
    const GpuProfile& gpu_;
    Replay& original_;
};

}  // namespace kachel::doctor
