#pragma once

#include <atomic>
#include <mutex>
#include <new>

namespace kachel::doctor::layer {

/// A global that is made on first use and never destroyed, so that it works during a program's own constructors and
/// destructors.
template <class T>
class PerProcess {
public:
    T* operator->() {
        T* object = object_.load(std::memory_order_acquire);
        return object ? object : create();
    }

    /// For a forked child, in which other threads may have left the object half changed. Returns it, if there was one.
    T* abandon() {
        new (&mutex_) std::mutex;
        abandoned_ = object_.exchange(nullptr);
        return abandoned_;
    }

private:
    [[gnu::noinline]] T* create() {
        const std::lock_guard lock(mutex_);
        if (!object_.load()) object_.store(new T);
        return object_.load();
    }

    std::atomic<T*> object_{nullptr};
    T* abandoned_ = nullptr;  ///< Keeps a leak checker quiet.
    std::mutex mutex_;
};

}  // namespace kachel::doctor::layer
