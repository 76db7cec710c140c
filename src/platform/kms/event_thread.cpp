#include "platform/kms/event_thread.h"

#include <cstring>

#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>

#include "base/fail.h"

namespace kachel::kms {
namespace {

std::chrono::steady_clock::time_point time_of(const drm_event_vblank& event) {
    // The kernel stamps events with CLOCK_MONOTONIC, which is the steady clock; some drivers leave the stamp out.
    const auto stamp = std::chrono::seconds(event.tv_sec) + std::chrono::microseconds(event.tv_usec);
    return stamp.count() == 0 ? std::chrono::steady_clock::now() : std::chrono::steady_clock::time_point(stamp);
}

void deliver_flips(const Node& card, EventThread::Handler& handler) {
    char events[1024];
    const ssize_t size = read(card.fd(), events, sizeof(events));  // The kernel hands over whole events only.
    drm_event header{};
    for (ssize_t offset = 0; offset < size; offset += ssize_t(header.length)) {
        std::memcpy(&header, events + offset, sizeof(header));
        if (header.type != DRM_EVENT_FLIP_COMPLETE) continue;
        drm_event_vblank flip{};
        std::memcpy(&flip, events + offset, sizeof(flip));
        handler.on_flip(flip.user_data, time_of(flip));
    }
}

void run(const Node& card, const Descriptor& uevents, const Descriptor& stop, EventThread::Handler& handler) {
    pthread_setname_np(pthread_self(), "kachel-kms");
    pollfd sources[] = {{stop.get(), POLLIN}, {uevents.get(), POLLIN}, {card.fd(), POLLIN}};
    auto& [stopped, plugged, flipped] = sources;
    while (true) {
        if (poll(sources, std::size(sources), -1) < 0) continue;  // A signal.
        if (stopped.revents) return;
        // First, so that a waiting frame is not sent to a screen that has gone.
        if (plugged.revents) {
            if (const auto hotplug = receive_hotplug(uevents, card.device_number)) handler.on_hotplug(*hotplug);
        }
        if (flipped.revents & POLLIN)
            deliver_flips(card, handler);
        else if (flipped.revents)
            flipped.fd = -1;  // The card has gone, and would end every poll at once.
    }
}

}  // namespace

Result<EventThread> EventThread::start(const Node& card, Descriptor uevents, std::shared_ptr<Handler> handler) {
    const auto stop = std::make_shared<const Descriptor>(eventfd(0, EFD_CLOEXEC));
    if (!*stop) return fail(ErrorCode::Io, "cannot create an eventfd: {}", errno_text());
    try {
        return EventThread(stop, std::thread([&card, uevents = std::move(uevents), stop, handler = std::move(handler)] {
                               run(card, uevents, *stop, *handler);
                           }));
    } catch (const std::system_error& error) {
        return fail(ErrorCode::Io, "cannot start the KMS event thread: {}", error.what());
    }
}

EventThread::~EventThread() {
    if (!thread_.joinable()) return;
    eventfd_write(stop_->get(), 1);
    if (thread_.get_id() == std::this_thread::get_id())
        thread_.detach();
    else
        thread_.join();
}

}  // namespace kachel::kms
