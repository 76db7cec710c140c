#include "platform/kms/properties.h"

namespace kachel::kms {

Properties::Properties(const Node& card, uint32_t object) {
    const auto& drm = card.drm();
    const auto list =
        own(drm.ModeObjectGetProperties(card.fd(), object, DRM_MODE_OBJECT_ANY), drm.ModeFreeObjectProperties);
    for (uint32_t i = 0; list && i < list->count_props; ++i) {
        if (const auto property = own(drm.ModeGetProperty(card.fd(), list->props[i]), drm.ModeFreeProperty))
            by_name_[property->name] = {property->prop_id, list->prop_values[i]};
    }
}

Properties::Property Properties::find(std::string_view name) const {
    const auto found = by_name_.find(name);
    return found == by_name_.end() ? Property{} : found->second;
}

}  // namespace kachel::kms
