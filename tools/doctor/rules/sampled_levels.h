#pragma once

#include "state/events.h"

namespace kachel::doctor {

/// Whether a texture's filter and its base and maximum levels let a shader read a level.
inline bool can_sample_level(const Sampled& sampled, int level) {
    const Storage& texture = *sampled.texture;
    return level == texture.base_level ||
           (sampled.sampling->uses_mipmaps() && level > texture.base_level && level <= texture.max_level);
}

}  // namespace kachel::doctor
