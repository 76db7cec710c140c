#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "platform/kms/node.h"
#include "platform/kms/routing.h"

namespace kachel::kms {

/// Names one page flip, so that the event of an abandoned flip is not taken for a later one's. Never 0.
using Ticket = uint64_t;

/// A display controller of which this process is the DRM master, and what its outputs share.
class Card {
public:
    /// With no `path`, the first that has connectors.
    static Result<std::shared_ptr<Card>> open(const std::string& path, bool try_atomic);

    Card(Node node, bool atomic) : node_(std::move(node)), atomic_(atomic) {}

    const Node& node() const { return node_; }
    bool is_atomic() const { return atomic_; }
    Ticket next_ticket() { return ++last_ticket_; }

    Result<Route> claim_route(uint32_t connector);
    void release_route(const Route& route);

private:
    const Node node_;
    const bool atomic_;
    std::atomic<Ticket> last_ticket_{0};
    std::mutex mutex_;
    std::vector<Route> claimed_;
};

}  // namespace kachel::kms
