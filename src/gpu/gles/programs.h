#pragma once

#include "gpu/gles/context.h"
#include "gpu/gles/records.h"

namespace kachel::gles {

/// Compiles and links, gives each block and texture its binding, and notes which the program uses.
Result<void> realize(Context& context, ProgramRecord& program);
void release(Context& context, const ProgramRecord& program);

}  // namespace kachel::gles
