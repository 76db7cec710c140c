#pragma once

#include "kachel/base/result.h"

namespace kachel {

/// Calls `attempt` until it ends in anything but a lost context or surface, or has done so several times in a row.
/// `may_retry` can forbid another try.
template <class Attempt, class MayRetry>
auto retry_after_loss(Attempt attempt, MayRetry may_retry) {
    constexpr int kMaxAttempts = 4;
    for (int attempts = 1;; ++attempts) {
        auto result = attempt();
        if (result || attempts == kMaxAttempts || !may_retry(result.error().code)) return result;
    }
}

template <class Attempt>
auto retry_after_loss(Attempt attempt) {
    return retry_after_loss(
        attempt, [](ErrorCode code) { return code == ErrorCode::ContextLost || code == ErrorCode::SurfaceLost; });
}

}  // namespace kachel
