#include "platform/kms/controller.h"

#include <algorithm>

#include "base/fail.h"

namespace kachel::kms {
namespace {

const Connector* find_named(const std::vector<Connector>& connectors, const std::string& name) {
    const auto found =
        std::find_if(connectors.begin(), connectors.end(), [&](const Connector& c) { return c.name == name; });
    return found == connectors.end() ? nullptr : &*found;
}

bool same_screen(const Connector& a, const Connector& b) {
    return a.id == b.id && std::equal(a.modes.begin(), a.modes.end(), b.modes.begin(), b.modes.end(), same_timings);
}

/// The connectors whose screens need attention. One that no longer exists counts as unplugged.
std::vector<Connector> changes(const std::vector<Connector>& before, const std::vector<Connector>& after) {
    std::vector<Connector> changed;
    for (const Connector& old : before) {
        if (old.connected() && !find_named(after, old.name)) changed.push_back({old.id, old.name});
    }
    for (const Connector& now : after) {
        const Connector* old = find_named(before, now.name);
        if (old ? !same_screen(*old, now) || (now.connected() && now.link_failed) : now.connected())
            changed.push_back(now);
    }
    return changed;
}

}  // namespace

Controller::Controller(std::shared_ptr<Card> card, std::shared_ptr<Gpu> gpu, KmsOptions options)
    : card_(std::move(card)), gpu_(std::move(gpu)), options_(std::move(options)), connectors_(probe({})) {}

std::vector<KmsConnector> Controller::connectors() const {
    const std::lock_guard lock(connectors_mutex_);
    std::vector<KmsConnector> descriptions;
    descriptions.reserve(connectors_.size());
    for (const Connector& connector : connectors_) descriptions.push_back(connector.describe());
    return descriptions;
}

Result<std::shared_ptr<Head>> Controller::open_head(const std::string& name, std::optional<KmsMode> mode) {
    const std::lock_guard connectors_lock(connectors_mutex_);
    const Connector* connector = find_named(connectors_, name);
    if (!connector) {
        std::string names;
        for (const Connector& other : connectors_) names += (names.empty() ? "" : ", ") + other.name;
        return invalid("{} has no connector \"{}\"; it has {}", card_->node().path, name, names);
    }
    std::unique_lock heads_lock(heads_mutex_);
    if (std::any_of(heads_.begin(), heads_.end(), [&](const auto& head) { return head->name() == name; }))
        return invalid("{} is open already", name);
    heads_lock.unlock();  // The other heads flip on while this one allocates.

    auto head = std::make_shared<Head>(*card_, *gpu_, options_.log, name, mode);
    if (const Result<void> opened = head->open(*connector); !opened) return at(name, opened.error());
    heads_lock.lock();
    return heads_.emplace_back(std::move(head));
}

void Controller::close_head(const std::shared_ptr<Head>& head) {
    head->close();
    const std::lock_guard lock(heads_mutex_);
    heads_.erase(std::find(heads_.begin(), heads_.end(), head));
}

template <class Function>
void Controller::for_each_head(Function function) {
    {
        const std::lock_guard lock(heads_mutex_);
        visited_ = heads_;
    }
    for (const std::shared_ptr<Head>& head : visited_) function(*head);
    visited_.clear();
}

void Controller::on_flip(Ticket ticket, std::chrono::steady_clock::time_point time) {
    for_each_head([&](Head& head) { head.on_flip(ticket, time); });
}

void Controller::on_hotplug(Hotplug hotplug) {
    std::vector<Connector> probed = probe(hotplug);
    std::unique_lock lock(connectors_mutex_);
    const std::vector<Connector> changed = changes(connectors_, probed);
    connectors_ = std::move(probed);
    lock.unlock();

    for (const Connector& connector : changed) {
        for_each_head([&](Head& head) {
            if (head.name() == connector.name) head.on_connector_changed(connector);
        });
        if (options_.on_hotplug) options_.on_hotplug(connector.describe());
    }
}

std::vector<Connector> Controller::probe(Hotplug hotplug) const {
    std::vector<Connector> connectors;
    for (const uint32_t id : connector_ids(card_->node())) {
        const bool is_meant = hotplug.connector == 0 || hotplug.connector == id;
        if (auto connector = read_connector(card_->node(), id, is_meant ? Probe::Yes : Probe::No))
            connectors.push_back(std::move(*connector));
    }
    return connectors;
}

}  // namespace kachel::kms
