#include "platform/kms/card.h"

#include <algorithm>

#include "base/fail.h"

namespace kachel::kms {
namespace {

Result<Node> open_display_node(const std::shared_ptr<const Libraries>& libraries, const std::string& path) {
    KACHEL_ASSIGN(Node node, Node::open(libraries, path));
    if (connector_ids(node).empty()) return fail(ErrorCode::NoDriver, "{} has no connectors", path);
    return node;
}

Result<Node> find_display_node(const std::shared_ptr<const Libraries>& libraries) {
    std::string reasons;
    for (const std::string& path : list_nodes("card")) {
        Result<Node> node = open_display_node(libraries, path);
        if (node) return node;
        reasons += (reasons.empty() ? "" : "; ") + node.error().message;
    }
    return fail(ErrorCode::NoDriver, "no display controller: {}",
                reasons.empty() ? "there is no /dev/dri/card*" : reasons);
}

}  // namespace

Result<std::shared_ptr<Card>> Card::open(const std::string& path, bool try_atomic) {
    KACHEL_ASSIGN(const auto libraries, Libraries::load());
    KACHEL_ASSIGN(Node node, path.empty() ? find_display_node(libraries) : open_display_node(libraries, path));
    const auto& drm = node.drm();
    // Opening a node that has no master makes one its master.
    if (!drm.IsMaster(node.fd()))
        return fail(ErrorCode::NoDriver,
                    "not the DRM master of {}: a compositor, an X server or another program has its screens",
                    node.path);
    if (drm.SetClientCap(node.fd(), DRM_CLIENT_CAP_UNIVERSAL_PLANES, 1) != 0)
        return fail(ErrorCode::Unsupported, "{} does not list its primary planes", node.path);
    const bool atomic = try_atomic && drm.SetClientCap(node.fd(), DRM_CLIENT_CAP_ATOMIC, 1) == 0;
    return std::make_shared<Card>(std::move(node), atomic);
}

Result<Route> Card::claim_route(uint32_t connector) {
    const std::lock_guard lock(mutex_);
    const Topology topology = read_topology(node_);
    const std::optional<Route> route = find_route(topology, connector, claimed_);
    if (!route)
        return fail(ErrorCode::Unsupported, "no CRTC that can drive it is free; other outputs use {} of the {} in {}",
                    claimed_.size(), topology.crtcs.size(), node_.path);
    return claimed_.emplace_back(*route);
}

void Card::release_route(const Route& route) {
    const std::lock_guard lock(mutex_);
    claimed_.erase(
        std::find_if(claimed_.begin(), claimed_.end(), [&](const Route& r) { return r.crtc == route.crtc; }));
}

}  // namespace kachel::kms
