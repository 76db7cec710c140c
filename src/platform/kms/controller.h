#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "platform/kms/event_thread.h"
#include "platform/kms/head.h"

namespace kachel::kms {

/// Keeps track of a card's connectors, and passes its events on to the heads that are open.
class Controller final : public EventThread::Handler {
public:
    Controller(std::shared_ptr<Card> card, std::shared_ptr<Gpu> gpu, KmsOptions options);

    const Card& card() const { return *card_; }
    const std::shared_ptr<Gpu>& gpu() const { return gpu_; }
    std::vector<KmsConnector> connectors() const;

    Result<std::shared_ptr<Head>> open_head(const std::string& name, std::optional<KmsMode> mode);
    void close_head(const std::shared_ptr<Head>& head);

    void on_flip(Ticket ticket, std::chrono::steady_clock::time_point time) override;
    void on_hotplug(Hotplug hotplug) override;

private:
    std::vector<Connector> probe(Hotplug hotplug) const;
    /// Does not hold the lock, since the heads call the application.
    template <class Function>
    void for_each_head(Function function);

    const std::shared_ptr<Card> card_;
    const std::shared_ptr<Gpu> gpu_;
    const KmsOptions options_;

    /// Held while a head opens, so that it misses no hot-plug. Taken before `heads_mutex_`.
    mutable std::mutex connectors_mutex_;
    std::vector<Connector> connectors_;
    std::mutex heads_mutex_;
    std::vector<std::shared_ptr<Head>> heads_;
    std::vector<std::shared_ptr<Head>>
        visited_;  ///< The event thread's own; a member so that a flip allocates nothing.
};

}  // namespace kachel::kms
