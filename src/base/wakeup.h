#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>

namespace kachel {

/// Lets a thread sleep until there may be work. A signal that comes first is not missed.
class Wakeup {
public:
    void signal() {
        const std::lock_guard lock(mutex_);
        signalled_ = true;
        condition_.notify_all();
    }

    void wait(std::optional<std::chrono::nanoseconds> timeout) {
        std::unique_lock lock(mutex_);
        const auto is_signalled = [&] { return signalled_; };
        if (timeout) {
            condition_.wait_for(lock, *timeout, is_signalled);
        } else {
            condition_.wait(lock, is_signalled);
        }
        signalled_ = false;
    }

private:
    std::mutex mutex_;
    std::condition_variable condition_;
    bool signalled_ = false;
};

}  // namespace kachel
