#pragma once

#include "gpu/vulkan/gpu.h"

namespace kachel::vulkan {

/// Compiles and links, and notes what the program uses. It needs no lock.
Result<ProgramCode> build_code(const Driver& driver, const ProgramDesc& desc);
Result<void> realize(Gpu& gpu, ProgramRecord& program);

}  // namespace kachel::vulkan
