#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <optional>

#include "platform/kms/flip_queue.h"
#include "platform/kms/framebuffer.h"
#include "platform/kms/listener.h"
#include "platform/kms/pipe.h"

namespace kachel::kms {

/// The state of one output, which the application's threads and the event thread share. Each has its own lock, so
/// one that sets a mode or allocates holds up no other.
class Head {
public:
    Head(Card& card, Gpu& gpu, const Log& log, std::string name, std::optional<KmsMode> wanted)
        : card_(card), gpu_(gpu), log_(log), name_(std::move(name)), wanted_(wanted) {}

    const std::string& name() const { return name_; }

    /// With a screen plugged in, this finds out at once whether the mode, a CRTC and the buffers can be had.
    Result<void> open(const Connector& connector);
    /// Gives the screen back. Later events are ignored.
    void close();

    // As in `KmsOutput`.
    void set_events(KmsOutput::Events events) { listener_.set(std::move(events)); }
    KmsOutput::Status status() const;
    Result<std::shared_ptr<const DmaBuffer>> acquire();
    Result<void> present(std::optional<Rect> damage);

    // For the event thread.
    void on_connector_changed(const Connector& connector);
    /// Ignores another head's flip, without taking the lock.
    void on_flip(Ticket ticket, std::chrono::steady_clock::time_point time);

private:
    Result<Timings> choose_timings(const Connector& connector) const;
    void plug_in(const Connector& connector, const Timings& timings);
    void unplug();
    void start_over();
    Result<void> prepare();
    Result<void> flip_if_due();

    Card& card_;
    Gpu& gpu_;
    const Log& log_;
    const std::string name_;
    const std::optional<KmsMode> wanted_;
    Listener listener_;
    std::atomic<Ticket> awaited_{0};

    mutable std::mutex mutex_;
    bool closed_ = false;
    KmsOutput::Status status_;
    uint32_t connector_ = 0;
    Timings timings_{};
    std::array<std::unique_ptr<Framebuffer>, FlipQueue::kBuffers> buffers_;
    std::optional<Pipe> pipe_;
    FlipQueue queue_;
    std::optional<Rect> waiting_damage_;  ///< Of the frame that is next to flip.
    std::optional<uint64_t> acquired_in_epoch_;
};

}  // namespace kachel::kms
