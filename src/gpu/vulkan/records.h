#pragma once

#include <optional>
#include <vector>

#include "base/registry.h"
#include "gpu/checked_queue.h"
#include "gpu/vulkan/context.h"
#include "kachel/gpu/source.h"

/// What stands behind each handle: how the resource was made, and in `live`, what a loss takes away.
namespace kachel::vulkan {

struct BufferStorage {
    Owned<VkBuffer> buffer;
    size_t size = 0;
    uint64_t id = 0;      ///< Never used again, unlike Vulkan's handles.
    Serial last_use = 0;  ///< Of one that has been replaced, or read back into.
};

struct BufferRecord {
    BufferDesc desc;
    Source source;
    struct Live {
        BufferStorage storage;
        std::vector<BufferStorage> replaced;  ///< Oldest first, to be used again.
    } live;
    /// Read-back only: the last image copied in.
    Size image_size;
    bool image_was_lost = false;
};

/// Outside a pass or a transfer, an image is always in its `layout`.
struct TextureRecord {
    TextureDesc desc;
    Source source;
    /// For the stand-in of a swapchain's images: the only queue that can draw to it.
    const Queue* window_queue = nullptr;
    /// For samples: the format of what they resolve into, as a window may have its channels in another order.
    std::optional<VkFormat> resolve_format;
    struct Live {
        VkFormat format = VK_FORMAT_UNDEFINED;
        VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
        Owned<VkImage> image;
        Owned<VkImageView> view;                  ///< Empty for whatever cannot be sampled.
        VkPipelineStageFlags reading_stages = 0;  ///< Those that have sampled it so far.
        bool is_undefined = false;                ///< It is new or was discarded, so there is nothing in it to load.
        Serial drawn_in = 0;
        bool is_hidden_from_vertices = false;  ///< It has been drawn to, and only fragment shaders wait for that.
        std::vector<VkImage> window_images;
        uint32_t window_index = 0;
    } live;
};

struct SamplerRecord {
    SamplerDesc desc;
    struct Live {
        Owned<VkSampler> sampler;
    } live;
};

struct ProgramInput : ShaderInput {
    VkShaderStageFlags stages = 0;
    TextureType type = TextureType::Flat;  ///< Of a texture.
};

/// What a program uses of one bind group, in the order of the slots.
struct GroupInputs {
    std::vector<ProgramInput> blocks;
    std::vector<ProgramInput> textures;
};

/// A program's two stages, and what they use.
struct ProgramCode {
    std::vector<uint32_t> vertex;
    std::vector<uint32_t> fragment;
    std::array<GroupInputs, kMaxBindGroups> groups;
    uint32_t attributes = 0;  ///< A bit for each location that it reads.
    bool reads_instance_index = false;
};

struct ProgramRecord {
    ProgramDesc desc;
    ProgramCode code;
    struct Live {
        Owned<VkShaderModule> vertex;
        Owned<VkShaderModule> fragment;
        std::array<VkDescriptorSetLayout, kMaxBindGroups> set_layouts{};
        Owned<VkPipelineLayout> layout;
    } live;
};

struct PipelineRecord {
    PipelineDesc desc;
    struct Live {
        /// By the formats of the pass, and what its step may touch.
        std::vector<std::pair<uint64_t, Owned<VkPipeline>>> variants;
    } live;
};

struct TargetRecord {
    TargetDesc desc;
    Size size;
    int samples = 1;
    struct Live {
        uint64_t signature = 0;  ///< Equal for targets whose render passes are compatible.
        std::vector<std::pair<uint32_t, Owned<VkRenderPass>>> passes;  ///< By their operations.
        std::vector<Owned<VkImageView>> views;
        std::vector<Owned<VkFramebuffer>> framebuffers;  ///< One, or one for each of a window's images.
    } live;
};

struct QueryRecord {
    QueryType type = QueryType::AnySamplesPassed;
    struct Live {
        Owned<VkQueryPool> pool;
        Serial serial = 0;
        bool is_open = false;
    } live;
};

struct FenceRecord {
    struct Live {
        Serial serial = 0;  ///< 0 after a loss: there is nothing left to wait for.
    } live;
};

struct Records {
    Registry<BufferTag, BufferRecord> buffers;
    Registry<TextureTag, TextureRecord> textures;
    Registry<SamplerTag, SamplerRecord> samplers;
    Registry<ProgramTag, ProgramRecord> programs;
    Registry<PipelineTag, PipelineRecord> pipelines;
    Registry<TargetTag, TargetRecord> targets;
    Registry<QueryTag, QueryRecord> queries;
    Registry<FenceTag, FenceRecord> fences;
};

}  // namespace kachel::vulkan
