#pragma once

#include <memory>
#include <optional>

#include "platform/kms/card.h"

namespace kachel::kms {

/// Drives one route through one of the kernel's two interfaces. Every call returns 0 or an `errno`.
class ModeSetter {
public:
    virtual ~ModeSetter() = default;

    /// Waits until the framebuffer is on the screen.
    virtual int set_mode(uint32_t connector, const Timings& timings, uint32_t framebuffer) = 0;
    /// Neither waits nor allocates. The card's event carries the ticket.
    virtual int flip(uint32_t framebuffer, std::optional<Rect> damage, Ticket ticket) = 0;
    virtual int turn_off() = 0;
};

std::unique_ptr<ModeSetter> make_atomic_setter(const Node& card, const Route& route);
std::unique_ptr<ModeSetter> make_legacy_setter(const Node& card, const Route& route);

}  // namespace kachel::kms
