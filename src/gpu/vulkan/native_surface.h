#pragma once

#include "gpu/vulkan/api.h"
#include "kachel/platform/native.h"

namespace kachel::vulkan {

/// The instance extension that a window system needs. Null if it has no windows.
const char* surface_extension(Connection::System system);

Result<VkSurfaceKHR> create_native_surface(const Api& vk, VkInstance instance, const NativeWindow& window);

}  // namespace kachel::vulkan
