#pragma once

#include <unordered_map>

#include "state/events.h"

namespace kachel::doctor {

/// How much of each context's work a program knows to be done.
class FinishedWork {
public:
    /// A context that was never expected, or is forgotten, has finished everything.
    void expect(Id context) { ordinals_.try_emplace(context); }
    void forget(Id context) { ordinals_.erase(context); }

    void finish(Id context, const Origin& until) {
        const auto found = ordinals_.find(context);
        if (found != ordinals_.end()) found->second = std::max(found->second, until.ordinal);
    }
    /// Takes in a `glFinish`, or a wait for a fence that can be relied on.
    void finish(const Synchronize& wait) {
        if (wait.kind == Synchronize::Kind::Finish) return finish(wait.context->id, wait.origin);
        if (wait.sync) return finish(wait.sync->creator, wait.sync->created);
        // A fence from elsewhere may stand for anybody's work.
        for (auto& entry : ordinals_) entry.second = wait.origin.ordinal;
    }

    bool includes(Id context, const Origin& call) const {
        const auto found = ordinals_.find(context);
        return found == ordinals_.end() || call.ordinal < found->second;
    }

private:
    std::unordered_map<Id, uint64_t> ordinals_;
};

}  // namespace kachel::doctor
