#pragma once

#include "gpu/vulkan/records.h"

namespace kachel::vulkan {

/// What `vkCmdBeginRenderPass` takes.
struct PassBeginning {
    VkRenderPass pass = VK_NULL_HANDLE;
    VkFramebuffer framebuffer = VK_NULL_HANDLE;
    Rect area;
    std::array<VkClearValue, 2 * kMaxColorAttachments + 1> clears{};
    uint32_t clear_count = 0;
};

/// Finds or makes the render pass and the framebuffer. Draws stay inside `area`.
Result<PassBeginning> prepare_pass(Context& context, Records& records, TargetRecord& target, const PassOps& ops,
                                   Rect area);

/// Up to the last that is filled.
uint32_t color_slots_of(const TargetDesc& desc);

}  // namespace kachel::vulkan
