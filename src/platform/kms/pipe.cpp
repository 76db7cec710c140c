#include "platform/kms/pipe.h"

#include "base/fail.h"

namespace kachel::kms {
namespace {

Error refusal(std::string_view action, int number) {
    return fail(ErrorCode::Driver, "cannot {}: {}", action,
                number == EACCES ? "no longer the DRM master" : errno_text(number));
}

}  // namespace

Pipe::Pipe(Card& card, Route route)
    : card_(card),
      route_(std::move(route)),
      setter_((card.is_atomic() ? make_atomic_setter : make_legacy_setter)(card.node(), route_)),
      previous_(card.node().drm().ModeGetCrtc(card.node().fd(), route_.crtc), card.node().drm().ModeFreeCrtc) {
    for (const uint32_t id : connector_ids(card.node())) {
        const std::optional<Connector> connector = read_connector(card.node(), id, Probe::No);
        if (connector && connector->crtc == route_.crtc) previous_connectors_.push_back(id);
    }
}

Pipe::~Pipe() {
    if (touched_) restore();
    card_.release_route(route_);
}

Result<void> Pipe::show(uint32_t connector, const Timings& timings, uint32_t framebuffer, std::optional<Rect> damage,
                        Ticket ticket) {
    int error = 0;
    if (has_mode_) error = setter_->flip(framebuffer, damage, ticket);
    // Setting another CRTC's mode can make this one busy. Setting its own waits its turn, and changes nothing.
    if (!has_mode_ || error == EBUSY) {
        error = setter_->set_mode(connector, timings, framebuffer);
        if (error) return refusal(fmt::format("set the mode {}x{}", timings.hdisplay, timings.vdisplay), error);
        touched_ = has_mode_ = true;
        // The legacy call sends no event. A flip to the same buffer gives every frame one, with a real timestamp.
        error = setter_->flip(framebuffer, std::nullopt, ticket);
    }
    if (error) return refusal("flip", error);
    return {};
}

void Pipe::turn_off() {
    has_mode_ = false;
    // If the driver refuses, the CRTC runs on for no screen, which harms nothing.
    if (touched_) setter_->turn_off();
}

void Pipe::restore() {
    // Atomic drivers take the legacy call too. It waits for a pending flip, so the buffers can go afterwards.
    const Node& node = card_.node();
    const bool restored =
        previous_ && previous_->mode_valid &&
        node.drm().ModeSetCrtc(node.fd(), route_.crtc, previous_->buffer_id, previous_->x, previous_->y,
                               previous_connectors_.data(), int(previous_connectors_.size()), &previous_->mode) == 0;
    if (!restored) make_legacy_setter(node, route_)->turn_off();
}

}  // namespace kachel::kms
