#include "platform/kms/head.h"

#include "base/fail.h"

namespace kachel::kms {

Result<void> Head::open(const Connector& connector) {
    const std::lock_guard lock(mutex_);
    status_.mode = wanted_.value_or(KmsMode{});
    if (!connector.connected()) return {};
    KACHEL_ASSIGN(const Timings timings, choose_timings(connector));
    plug_in(connector, timings);
    return prepare();
}

void Head::close() {
    listener_.set({});
    const std::lock_guard lock(mutex_);
    closed_ = true;
    awaited_ = 0;
    pipe_.reset();  // First: removing a framebuffer that is on the screen would turn the screen off.
    buffers_ = {};
}

KmsOutput::Status Head::status() const {
    const std::lock_guard lock(mutex_);
    return status_;
}

Result<std::shared_ptr<const DmaBuffer>> Head::acquire() {
    const std::lock_guard lock(mutex_);
    if (!status_.connected || queue_.is_full()) return nullptr;
    if (const Result<void> prepared = prepare(); !prepared) return at(name_, prepared.error());
    acquired_in_epoch_ = status_.epoch;
    return buffers_[queue_.acquire()]->buffer();
}

Result<void> Head::present(std::optional<Rect> damage) {
    const std::lock_guard lock(mutex_);
    if (!acquired_in_epoch_) return invalid("{}: no buffer has been acquired", name_);
    // The screen has changed under this frame, and `changed` has asked for another.
    if (std::exchange(acquired_in_epoch_, std::nullopt) != status_.epoch) return {};
    queue_.push();
    waiting_damage_ = damage;
    return flip_if_due();
}

void Head::on_connector_changed(const Connector& connector) {
    std::optional<Error> missing_mode;
    {
        const std::lock_guard lock(mutex_);
        if (closed_ || (!connector.connected() && !status_.connected)) return;
        if (connector.connected()) {
            // With nobody to return an error to, a picture in another mode is better than none.
            const Result<Timings> chosen = choose_timings(connector);
            if (!chosen) missing_mode = chosen.error();
            plug_in(connector, chosen ? *chosen : connector.modes.front());
        } else {
            unplug();
        }
    }
    if (missing_mode && log_)
        log_(LogLevel::Warning, fmt::format("{}: {}; taking the first", name_, missing_mode->message));
    listener_.call(&KmsOutput::Events::changed);
}

void Head::on_flip(Ticket ticket, std::chrono::steady_clock::time_point time) {
    if (ticket != awaited_) return;
    std::unique_lock lock(mutex_);
    if (ticket != awaited_) return;
    awaited_ = 0;
    const bool was_full = queue_.is_full();
    queue_.finish_flip();
    if (!status_.connected) {
        unplug();
        return;
    }
    const Result<void> flipped = flip_if_due();
    lock.unlock();

    if (!flipped && log_) log_(LogLevel::Error, flipped.error().message);
    listener_.call(&KmsOutput::Events::presented, time);
    if (was_full) listener_.call(&KmsOutput::Events::changed);
}

Result<Timings> Head::choose_timings(const Connector& connector) const {
    return wanted_ ? choose_mode(connector.modes, *wanted_) : connector.modes.front();
}

void Head::plug_in(const Connector& connector, const Timings& timings) {
    connector_ = connector.id;
    timings_ = timings;
    status_.connected = true;
    status_.mode = mode_of(timings);
    start_over();
}

void Head::unplug() {
    if (std::exchange(status_.connected, false)) ++status_.epoch;
    // Turning off would wait for a pending flip, which may never end, on the thread that serves every output.
    // So it is left to `on_flip`.
    if (queue_.is_flipping()) return;
    queue_.abandon();
    if (pipe_) pipe_->turn_off();
}

/// The next frame must be drawn whole, and sets the mode.
void Head::start_over() {
    ++status_.epoch;
    awaited_ = 0;
    queue_.abandon();
    if (pipe_) pipe_->forget_mode();
}

/// Gets what is missing to show a frame, on the thread that wants to draw one.
Result<void> Head::prepare() {
    if (!pipe_) {
        KACHEL_ASSIGN(Route route, card_.claim_route(connector_));
        pipe_.emplace(card_, std::move(route));
    }
    for (std::unique_ptr<Framebuffer>& framebuffer : buffers_) {
        if (framebuffer && framebuffer->buffer()->size == status_.mode.size) continue;
        framebuffer.reset();
        KACHEL_ASSIGN(framebuffer, Framebuffer::allocate(card_.node(), gpu_, status_.mode.size, pipe_->modifiers()));
    }
    return {};
}

Result<void> Head::flip_if_due() {
    const std::optional<int> index = queue_.start_flip();
    if (!index || !pipe_) return {};
    awaited_ = card_.next_ticket();
    const Result<void> shown = pipe_->show(connector_, timings_, buffers_[*index]->id(), waiting_damage_, awaited_);
    if (shown) return {};
    start_over();
    // The cable may be out already, with the news still on its way.
    const std::optional<Connector> connector = read_connector(card_.node(), connector_, Probe::No);
    if (!connector || !connector->connected()) return {};
    return at(name_, shown.error());
}

}  // namespace kachel::kms
