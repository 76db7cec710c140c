#include "platform/kms/routing.h"

#include <algorithm>
#include <tuple>

namespace kachel::kms {

std::optional<Route> find_route(const Topology& topology, uint32_t connector, const std::vector<Route>& taken) {
    const std::vector<Connector>& all = topology.connectors;
    const auto self = std::find_if(all.begin(), all.end(), [&](const Connector& c) { return c.id == connector; });
    if (self == all.end()) return {};

    std::optional<Route> best;
    std::tuple<bool, bool, std::ptrdiff_t, bool> lowest_cost;
    for (size_t index = 0; index < topology.crtcs.size(); ++index) {
        const uint32_t crtc = topology.crtcs[index];
        const uint32_t bit = 1U << index;
        const bool is_lit = std::any_of(all.begin(), all.end(), [&](const Connector& c) { return c.crtc == crtc; });
        const auto demand =
            std::count_if(all.begin(), all.end(), [&](const Connector& c) { return c.possible_crtcs & bit; });
        for (const PrimaryPlane& plane : topology.planes) {
            const auto clashes = [&](const Route& other) { return other.crtc == crtc || other.plane.id == plane.id; };
            // The kernel does not move a plane from one CRTC straight to another.
            const bool is_elsewhere = plane.crtc != 0 && plane.crtc != crtc;
            if (!(self->possible_crtcs & plane.possible_crtcs & bit) || is_elsewhere) continue;
            if (std::any_of(taken.begin(), taken.end(), clashes)) continue;
            const auto cost = std::make_tuple(self->crtc != crtc, is_lit, demand, plane.crtc != crtc);
            if (!best || cost < lowest_cost) {
                best = Route{crtc, plane};
                lowest_cost = cost;
            }
        }
    }
    return best;
}

}  // namespace kachel::kms
