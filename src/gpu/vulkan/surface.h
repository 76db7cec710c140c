#pragma once

#include "gpu/vulkan/gpu.h"

namespace kachel::vulkan {

Result<std::unique_ptr<Surface>> make_surface(Device& device, Gpu& gpu, const NativeWindow& window);

}  // namespace kachel::vulkan
