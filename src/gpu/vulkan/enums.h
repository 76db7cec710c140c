#pragma once

#include "gpu/vulkan/api.h"
#include "kachel/gpu/pipeline.h"

/// Kachel's enumerations in Vulkan's terms.
namespace kachel::vulkan {

/// A driver may lack a 24-bit depth format: `Driver::formats` has those to use.
VkFormat to_vk(Format format);
VkFormat to_vk(VertexFormat format);
VkCompareOp to_vk(Compare compare);
VkStencilOp to_vk(StencilOp operation);
VkPrimitiveTopology to_vk(PrimitiveType type);
VkSamplerAddressMode to_vk(Wrap wrap);
VkFilter to_vk(Filter filter);
VkImageViewType to_vk(TextureType type);

inline VkRect2D to_vk(Rect rect) {
    return {{rect.x, rect.y}, {uint32_t(rect.width), uint32_t(rect.height)}};
}

VkImageAspectFlags aspects_of(VkFormat format);

}  // namespace kachel::vulkan
