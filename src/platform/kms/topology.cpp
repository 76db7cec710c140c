#include "platform/kms/topology.h"

#include <algorithm>
#include <cstring>

#include <drm_fourcc.h>
#include <fmt/core.h>

#include "platform/kms/properties.h"

namespace kachel::kms {
namespace {

std::string name_of(const drmModeConnector& connector) {
    // By DRM_MODE_CONNECTOR_ number. Only recent versions of libdrm have this table.
    constexpr const char* kTypes[] = {"Unknown", "VGA",       "DVI-I", "DVI-D", "DVI-A",     "Composite", "SVIDEO",
                                      "LVDS",    "Component", "DIN",   "DP",    "HDMI-A",    "HDMI-B",    "TV",
                                      "eDP",     "Virtual",   "DSI",   "DPI",   "Writeback", "SPI",       "USB"};
    const uint32_t type = connector.connector_type < std::size(kTypes) ? connector.connector_type : 0;
    return fmt::format("{}-{}", kTypes[type], connector.connector_type_id);
}

template <class T>
std::optional<T> read_at(Bytes bytes, uint64_t offset) {
    if (offset + sizeof(T) > bytes.size()) return {};
    T value;
    std::memcpy(&value, bytes.data() + offset, sizeof(T));
    return value;
}

std::vector<PrimaryPlane> read_primary_planes(const Node& card) {
    const auto& drm = card.drm();
    std::vector<PrimaryPlane> planes;
    const auto list = own(drm.ModeGetPlaneResources(card.fd()), drm.ModeFreePlaneResources);
    if (!list) return planes;
    for (const uint32_t id : Span(list->planes, list->count_planes)) {
        const auto plane = own(drm.ModeGetPlane(card.fd(), id), drm.ModeFreePlane);
        const Properties properties(card, id);
        if (!plane || properties.value("type") != DRM_PLANE_TYPE_PRIMARY) continue;
        planes.push_back({id, plane->possible_crtcs, plane->crtc_id});
        const auto blob_id = uint32_t(properties.value("IN_FORMATS"));
        if (const auto blob = own(drm.ModeGetPropertyBlob(card.fd(), blob_id), drm.ModeFreePropertyBlob)) {
            const Bytes bytes(static_cast<const unsigned char*>(blob->data), blob->length);
            planes.back().modifiers = parse_modifiers(bytes, DRM_FORMAT_XRGB8888);
        }
    }
    return planes;
}

}  // namespace

KmsConnector Connector::describe() const {
    KmsConnector description{name, connected()};
    for (const Timings& timings : modes) description.modes.push_back(mode_of(timings));
    return description;
}

std::optional<Connector> read_connector(const Node& card, uint32_t id, Probe probe) {
    const auto& drm = card.drm();
    const auto get = probe == Probe::Yes ? drm.ModeGetConnector : drm.ModeGetConnectorCurrent;
    const auto found = own(get(card.fd(), id), drm.ModeFreeConnector);
    if (!found) return {};

    Connector connector{id, name_of(*found)};
    if (found->connection == DRM_MODE_CONNECTED)
        connector.modes.assign(found->modes, found->modes + found->count_modes);
    std::stable_partition(connector.modes.begin(), connector.modes.end(),
                          [](const Timings& timings) { return (timings.type & DRM_MODE_TYPE_PREFERRED) != 0; });
    for (const uint32_t encoder_id : Span(found->encoders, size_t(found->count_encoders))) {
        const auto encoder = own(drm.ModeGetEncoder(card.fd(), encoder_id), drm.ModeFreeEncoder);
        if (!encoder) continue;
        connector.possible_crtcs |= encoder->possible_crtcs;
        if (encoder_id == found->encoder_id) connector.crtc = encoder->crtc_id;
    }
    connector.link_failed = Properties(card, id).value("link-status") == DRM_MODE_LINK_STATUS_BAD;
    return connector;
}

std::vector<uint32_t> connector_ids(const Node& card) {
    const auto resources = own(card.drm().ModeGetResources(card.fd()), card.drm().ModeFreeResources);
    if (!resources) return {};
    return {resources->connectors, resources->connectors + resources->count_connectors};
}

Topology read_topology(const Node& card) {
    Topology topology;
    for (const uint32_t id : connector_ids(card)) {
        if (auto connector = read_connector(card, id, Probe::No)) topology.connectors.push_back(std::move(*connector));
    }
    if (const auto resources = own(card.drm().ModeGetResources(card.fd()), card.drm().ModeFreeResources))
        topology.crtcs.assign(resources->crtcs, resources->crtcs + resources->count_crtcs);
    topology.planes = read_primary_planes(card);
    return topology;
}

std::vector<uint64_t> parse_modifiers(Bytes in_formats, uint32_t fourcc) {
    const auto header = read_at<drm_format_modifier_blob>(in_formats, 0);
    if (!header) return {};
    uint64_t index = 0;
    while (index < header->count_formats &&
           read_at<uint32_t>(in_formats, header->formats_offset + index * sizeof(uint32_t)) != fourcc)
        ++index;

    std::vector<uint64_t> modifiers;
    for (uint64_t i = 0; index < header->count_formats && i < header->count_modifiers; ++i) {
        const auto entry =
            read_at<drm_format_modifier>(in_formats, header->modifiers_offset + i * sizeof(drm_format_modifier));
        // An entry has a bit for each of the 64 formats from its offset on.
        if (entry && index - entry->offset < 64 && (entry->formats >> (index - entry->offset) & 1))
            modifiers.push_back(entry->modifier);
    }
    return modifiers;
}

}  // namespace kachel::kms
