#pragma once

#include "layer/contexts.h"

namespace kachel::doctor::layer {

/// After `glVertexAttribPointer`.
void follow_attribute_pointer(Context& context, const Invocation& call);

/// For any call that succeeded, before its record. A draw whose indices are in a buffer gets no note.
void note_client_vertices(Context& context, const Invocation& call);

}  // namespace kachel::doctor::layer
