#pragma once

#include "kachel/gpu/pipeline.h"

namespace kachel {

/// The program that resets a replaced target where a clear cannot.
ProgramDesc reset_program();

}  // namespace kachel
