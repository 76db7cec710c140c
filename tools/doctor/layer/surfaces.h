#pragma once

#include "layer/contexts.h"

namespace kachel::doctor::layer {

/// Writes a note for each of the surfaces that is not as its last note says.
void note_surfaces(Binding& binding);

/// The same after `glViewport`, if it suggests that the window has a new size.
void note_resized_window(Binding& binding, const Invocation& viewport);

}  // namespace kachel::doctor::layer
