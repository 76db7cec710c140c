#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kachel/base/span.h"
#include "platform/kms/modes.h"
#include "platform/kms/node.h"

/// What a display controller consists of, as plain data.
namespace kachel::kms {

struct Connector {
    KmsConnector describe() const;
    bool connected() const { return !modes.empty(); }

    uint32_t id = 0;
    std::string name;
    std::vector<Timings> modes;   ///< The preferred one first; none while it is unplugged.
    uint32_t possible_crtcs = 0;  ///< A bit for each index into `Topology::crtcs`.
    uint32_t crtc = 0;            ///< The one that drives it now, or 0.
    bool link_failed = false;     ///< The screen stays dark until its mode is set again.
};

struct PrimaryPlane {
    uint32_t id = 0;
    uint32_t possible_crtcs = 0;
    uint32_t crtc = 0;
    std::vector<uint64_t> modifiers;  ///< The layouts of XRGB8888 that it scans out; none if the driver does not say.
};

struct Topology {
    std::vector<Connector> connectors;
    std::vector<uint32_t> crtcs;
    std::vector<PrimaryPlane> planes;
};

enum class Probe {
    No,   ///< What the kernel knows already.
    Yes,  ///< Asks the screen, which can take a tenth of a second.
};

/// Empty if the connector no longer exists, as after unplugging a DisplayPort hub.
std::optional<Connector> read_connector(const Node& card, uint32_t id, Probe probe);
std::vector<uint32_t> connector_ids(const Node& card);
/// Probes nothing.
Topology read_topology(const Node& card);

/// The modifiers that a plane's IN_FORMATS property lists for a format.
std::vector<uint64_t> parse_modifiers(Bytes in_formats, uint32_t fourcc);

}  // namespace kachel::kms
