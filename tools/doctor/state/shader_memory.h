#pragma once

#include "state/glsl_outline.h"
#include "state/shader_facts.h"

namespace kachel::doctor {

/// Adds the storage blocks and images that a shader certainly reads or writes.
void find_memory_access(glsl::Tokens tokens, const glsl::Outline& shader, ShaderFacts& facts);

}  // namespace kachel::doctor
