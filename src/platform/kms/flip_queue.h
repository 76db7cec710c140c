#pragma once

#include <optional>
#include <utility>

namespace kachel::kms {

/// Which of three buffers is on the screen, which is on its way there, and which waits behind that.
class FlipQueue {
public:
    static constexpr int kBuffers = 3;

    bool is_flipping() const { return pending_.has_value(); }
    bool is_full() const { return waiting_.has_value(); }

    /// The buffer to draw to, the same until `push`. The lowest free one: a display that keeps up then alternates
    /// between two, and has less to repaint in each.
    int acquire() {
        if (!acquired_) {
            int index = 0;
            while (index == shown_ || index == pending_) ++index;
            acquired_ = index;
        }
        return *acquired_;
    }

    /// Queues the acquired buffer.
    void push() { waiting_ = std::exchange(acquired_, std::nullopt); }

    /// The buffer to flip to, if one waits and no flip is pending. It then counts as pending.
    std::optional<int> start_flip() {
        if (pending_) return {};
        return pending_ = std::exchange(waiting_, std::nullopt);
    }

    void finish_flip() { shown_ = std::exchange(pending_, std::nullopt); }
    /// Forgets the frames that have not reached the screen.
    void abandon() { pending_ = waiting_ = std::nullopt; }

private:
    std::optional<int> shown_;
    std::optional<int> pending_;
    std::optional<int> waiting_;
    std::optional<int> acquired_;
};

}  // namespace kachel::kms
