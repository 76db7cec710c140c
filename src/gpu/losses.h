#pragma once

#include <atomic>
#include <cstdint>

#include "kachel/base/result.h"

namespace kachel {

/// Counts a device's lost contexts, and knows whether its objects have been made again since the last.
class Losses {
public:
    static Error loss() { return {ErrorCode::ContextLost, "the GPU was reset, and the context lost"}; }

    /// Counts a loss if `result` says so and the objects of that generation are still in use.
    template <class T>
    Result<T> note_loss(Result<T> result, uint64_t of_generation) {
        if (!result && result.error().code == ErrorCode::ContextLost) mark_lost(of_generation);
        return result;
    }
    /// One loss counts once, however many calls fail of it.
    void mark_lost(uint64_t of_generation) {
        if (of_generation == built_) generation_.compare_exchange_strong(of_generation, of_generation + 1);
    }
    uint64_t generation() const { return generation_; }
    /// The generation that the objects belong to. Unlike `generation`, it holds still under the device's lock.
    uint64_t built() const { return built_; }
    bool is_lost() const { return built_ != generation_; }

protected:
    std::atomic<uint64_t> generation_{0};
    std::atomic<uint64_t> built_{0};
};

}  // namespace kachel
