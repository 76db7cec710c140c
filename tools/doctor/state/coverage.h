#pragma once

#include "state/process_state.h"

namespace kachel::doctor {

/// Whether a draw is certain to be a triangle, or two, over all of the viewport.
bool fills_viewport(const ContextState& gl, const Draw& draw);
/// Whether it is certain to give each pixel of the target the texel in the same place, of one texture.
bool copies_in_place(const ContextState& gl, const Draw& draw);

}  // namespace kachel::doctor
