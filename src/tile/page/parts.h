#pragma once

#include <array>

#include "kachel/tile/review.h"
#include "tile/page/markup.h"

/// The parts of the page. Their classes are those of page.css.
namespace kachel::tile {

/// The kinds of traffic, by the names of their classes.
inline std::array<std::pair<std::string_view, uint64_t>, 4> kinds_of(const Traffic& bytes) {
    return {{{"load", bytes.load}, {"store", bytes.store}, {"sampled", bytes.sampled}, {"geometry", bytes.geometry}}};
}

/// A bar divided by kind. `waste` is the part of `bytes` to show as wasted.
Markup stacked_bar(const Traffic& bytes, const Traffic& waste = {});
Markup thumbnail_image(const Thumbnail& thumbnail);

/// Passes, attachments, and arrows to and from memory.
Markup frame_section(const FrameTraffic& frame);
Markup timeline_section(const Report& report, const Review& review);
/// One line for each rule, which links to its part of `findings_section`.
Markup findings_index(const Report& report);
Markup findings_section(const Report& report, const Review& review);

}  // namespace kachel::tile
