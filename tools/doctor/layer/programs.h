#pragma once

#include "layer/contexts.h"

/// Program notes wait for a program's first use, so that a link still runs beside the calls that follow it.
namespace kachel::doctor::layer {

void note_used_program(Context& context, GLuint program);
void note_linked_program(Context& context, GLuint program);
void forget_program(Context& context, GLuint program);

}  // namespace kachel::doctor::layer
