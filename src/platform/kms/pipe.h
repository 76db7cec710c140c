#pragma once

#include <memory>
#include <vector>

#include "platform/kms/mode_setter.h"

namespace kachel::kms {

/// A claim on a route. At its end the CRTC goes back to what it showed before.
class Pipe {
public:
    /// Takes over a route from `Card::claim_route`.
    Pipe(Card& card, Route route);
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;
    ~Pipe();

    const std::vector<uint64_t>& modifiers() const { return route_.plane.modifiers; }

    /// Starts a flip, after setting the mode if that is due. The card's event will carry the ticket.
    Result<void> show(uint32_t connector, const Timings& timings, uint32_t framebuffer, std::optional<Rect> damage,
                      Ticket ticket);
    void forget_mode() { has_mode_ = false; }
    /// Stops scanning out, which saves the memory traffic and frees the link.
    void turn_off();

private:
    void restore();

    Card& card_;
    Route route_;
    std::unique_ptr<ModeSetter> setter_;
    Owned<drmModeCrtc> previous_;
    std::vector<uint32_t> previous_connectors_;
    bool touched_ = false;
    bool has_mode_ = false;
};

}  // namespace kachel::kms
