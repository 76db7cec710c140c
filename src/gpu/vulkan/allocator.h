#pragma once

#include <list>

#include "gpu/vulkan/driver.h"

namespace kachel::vulkan {

enum class MemoryUse : uint8_t {
    Image,
    TransientImage,  ///< Lazily allocated, where the driver has that.
    Buffer,          ///< Mapped, as a tile GPU shares the CPU's memory.
    Readback,
};

/// Cuts resources' memory from large blocks: drivers limit the number of allocations, and are slow to make one.
class Allocator {
public:
    struct Block;
    struct Allocation {
        Block* block = nullptr;
        VkDeviceMemory memory = VK_NULL_HANDLE;
        VkDeviceSize offset = 0;
        VkDeviceSize size = 0;
        unsigned char* mapping = nullptr;
    };
    struct Gap {
        VkDeviceSize offset;
        VkDeviceSize size;
    };
    /// Holds either buffers or images, so the granularity between the two never matters.
    struct Block {
        VkDeviceMemory memory = VK_NULL_HANDLE;
        VkDeviceSize size = 0;
        uint32_t type = 0;
        MemoryUse use = MemoryUse::Image;
        unsigned char* mapping = nullptr;
        std::vector<Gap> gaps;  ///< In order, and never adjacent.
    };

    Allocator(const Driver& driver, const Api& vk, VkDevice device) : driver_(driver), vk_(vk), device_(device) {}

    Result<Allocation> allocate(const VkMemoryRequirements& needs, MemoryUse use);
    void free(const Allocation& allocation);

private:
    std::optional<uint32_t> find_type(uint32_t allowed, VkMemoryPropertyFlags flags) const;
    std::optional<uint32_t> choose_type(uint32_t allowed, MemoryUse use) const;
    Result<Block*> add_block(VkDeviceSize size, uint32_t type, MemoryUse use);

    const Driver& driver_;
    const Api& vk_;
    VkDevice device_;
    std::list<Block> blocks_;
};

}  // namespace kachel::vulkan
