#pragma once

#include <chrono>
#include <memory>
#include <thread>

#include "platform/kms/card.h"
#include "platform/kms/uevents.h"

namespace kachel::kms {

/// Sleeps until a card has finished a flip, or the kernel reports a hot-plug.
class EventThread {
public:
    class Handler {
    public:
        virtual ~Handler() = default;
        virtual void on_flip(Ticket ticket, std::chrono::steady_clock::time_point time) = 0;
        virtual void on_hotplug(Hotplug hotplug) = 0;
    };

    /// The handler must keep the card alive. `uevents` may be empty.
    static Result<EventThread> start(const Node& card, Descriptor uevents, std::shared_ptr<Handler> handler);

    EventThread(EventThread&&) = default;
    /// Waits for the thread to end, unless the handler is what destroys this.
    ~EventThread();

private:
    EventThread(std::shared_ptr<const Descriptor> stop, std::thread thread)
        : stop_(std::move(stop)), thread_(std::move(thread)) {}

    std::shared_ptr<const Descriptor> stop_;
    std::thread thread_;
};

}  // namespace kachel::kms
