#pragma once

#include "gpu/vulkan/context.h"

namespace kachel::vulkan {

/// The command buffers of one submission. Besides at its end, commands can be put ahead of its current part: outside
/// a render pass that is already open.
class CommandList {
public:
    /// Starts anew. The GPU must be done with what was recorded before.
    Result<void> begin(Context& context);
    VkCommandBuffer current() const { return current_; }
    Result<VkCommandBuffer> ahead();
    /// Starts another part.
    Result<void> split();
    /// Appends the buffers, in order.
    Result<void> end(std::vector<VkCommandBuffer>& submission);

private:
    Result<VkCommandBuffer> begin_buffer();
    Result<void> end_part();

    Context* context_ = nullptr;
    Owned<VkCommandPool> pool_;
    std::vector<VkCommandBuffer> allocated_;
    size_t used_ = 0;
    std::vector<VkCommandBuffer> ended_;
    VkCommandBuffer ahead_ = VK_NULL_HANDLE;
    VkCommandBuffer current_ = VK_NULL_HANDLE;
};

}  // namespace kachel::vulkan
