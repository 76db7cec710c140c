#pragma once

#include "layer/interventions/draw_framebuffer.h"

namespace kachel::doctor::layer {

/// Whether `poison` can do its work on the framebuffer that is bound to `target`, and harm nothing else.
bool can_poison(GLenum target);

/// Overwrites attachments of the framebuffer that is bound to `target` with stripes of two extreme values: whichever a
/// program happens to tolerate, the other shows.
void poison(GLenum target, Aspects aspects, const std::optional<Rect>& area = {});

/// Clears all of these attachments of the draw framebuffer to the first of the two values.
void clear_to_poison(BorrowedContext& context, Aspects aspects);

/// After an invalidate or a discard that succeeded.
void poison_invalidated(Call call, const uint64_t* arguments);

}  // namespace kachel::doctor::layer
