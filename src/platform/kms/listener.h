#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

#include "kachel/platform/kms.h"

namespace kachel::kms {

/// An output's callbacks. They run with no lock held, on one thread.
class Listener {
public:
    /// Once this returns, the old ones are not running, unless they are what called it.
    void set(KmsOutput::Events events) {
        auto replacement = std::make_shared<const KmsOutput::Events>(std::move(events));
        std::unique_lock lock(mutex_);
        events_.swap(replacement);
        returned_.wait(lock, [&] { return running_ != replacement.get() || caller_ == std::this_thread::get_id(); });
    }

    template <class Callback, class... Args>
    void call(Callback KmsOutput::Events::*callback, Args... args) {
        std::unique_lock lock(mutex_);
        std::shared_ptr<const KmsOutput::Events> events = events_;  // The callback may replace itself.
        running_ = events.get();
        caller_ = std::this_thread::get_id();
        lock.unlock();
        if (const Callback& function = (*events).*callback) function(args...);
        events.reset();
        lock.lock();
        running_ = nullptr;
        returned_.notify_all();
    }

private:
    std::mutex mutex_;
    std::condition_variable returned_;
    std::shared_ptr<const KmsOutput::Events> events_ = std::make_shared<const KmsOutput::Events>();
    const KmsOutput::Events* running_ = nullptr;
    std::thread::id caller_;
};

}  // namespace kachel::kms
