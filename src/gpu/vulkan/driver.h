#pragma once

#include <array>
#include <memory>
#include <optional>

#include "gpu/program_cache.h"
#include "gpu/vulkan/api.h"
#include "kachel/gpu/device.h"

namespace kachel::vulkan {

/// The instance, the GPU that was chosen and what it offers. It outlives every loss, and does not change.
struct Driver {
    static Result<std::shared_ptr<const Driver>> open(const DeviceOptions& options);

    Driver() = default;
    Driver(const Driver&) = delete;
    Driver& operator=(const Driver&) = delete;
    ~Driver();

    VkFormatFeatureFlags features_of(VkFormat format) const;

    DeviceOptions options;
    Api vk;
    VkInstance instance = VK_NULL_HANDLE;
    VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;  ///< If set, objects and passes get labels too.
    VkPhysicalDevice gpu = VK_NULL_HANDLE;
    uint32_t queue_family = 0;
    uint32_t timestamp_bits = 0;
    VkPhysicalDeviceProperties properties{};
    VkPhysicalDeviceMemoryProperties memory{};
    VkPhysicalDeviceFeatures features{};  ///< Those to enable.
    std::vector<const char*> extensions;  ///< Of the device, to enable.
    std::array<VkFormat, kFormatCount> formats{};
    Capabilities capabilities;
    bool store_op_none = false;
    bool incremental_present = false;
    std::optional<ProgramCache> spirv_cache;
    std::optional<ProgramCache> pipeline_cache;
};

}  // namespace kachel::vulkan
