#pragma once

#include <optional>
#include <vector>

#include "platform/kms/topology.h"

namespace kachel::kms {

/// The hardware that takes a picture to a connector.
struct Route {
    uint32_t crtc = 0;
    PrimaryPlane plane;
};

/// A route that shares nothing with those `taken`. It keeps the CRTC that the connector has, which spares a
/// flicker; otherwise it leaves lit screens alone, and leaves other connectors the CRTCs that most of them can use.
std::optional<Route> find_route(const Topology& topology, uint32_t connector, const std::vector<Route>& taken);

}  // namespace kachel::kms
