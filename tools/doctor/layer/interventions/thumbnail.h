#pragma once

#include <cstdint>

namespace kachel::doctor::layer {

/// What a run of draws, clears and blits did to the draw framebuffer.
struct Run {
    uint64_t last_ordinal = 0;
    bool wrote_color = false;
};

/// Writes a `ThumbnailNote` of the draw framebuffer, unless reading it might change what the program draws.
void take_thumbnail(const Run& run, bool is_at_swap);

}  // namespace kachel::doctor::layer
