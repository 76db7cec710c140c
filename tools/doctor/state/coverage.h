#pragma once

#include "state/process_state.h"

namespace kachel::doctor {

/// Whether a draw is certain to be a triangle, or two, over all of the viewport.
bool fills_viewport(const ContextState& gl, const Draw& draw);

}  // namespace kachel::doctor
