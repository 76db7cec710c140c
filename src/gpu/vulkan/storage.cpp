#include "gpu/vulkan/storage.h"

#include "base/fail.h"
#include "gpu/contents.h"
#include "gpu/vulkan/enums.h"
#include "gpu/vulkan/transfers.h"

namespace kachel::vulkan {
namespace {

constexpr size_t kStagingSliceBytes = 4 << 20;

VkBufferUsageFlags usage_of(BufferUsage usage) {
    static constexpr VkBufferUsageFlags kUsages[] = {
        VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, VK_BUFFER_USAGE_INDEX_BUFFER_BIT,
        VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT, 0};
    return kUsages[int(usage)] | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
}

VkImageUsageFlags usage_of(const TextureDesc& desc, bool stays_on_tile) {
    VkImageUsageFlags usage = 0;
    if (desc.usage != TextureUsage::Sampled)
        usage |=
            has_depth(desc.format) ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    if (stays_on_tile) usage |= VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT;
    if (!is_only_drawn_to(desc))
        usage |= VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    return usage;
}

Result<BufferStorage> make_storage(Gpu& gpu, const BufferDesc& desc) {
    constexpr const char* kDoing = "making a buffer";
    Context& context = gpu.context();
    const Api& vk = context.vk();
    const VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, std::max<size_t>(desc.size, 1),
                                  usage_of(desc.usage)};
    KACHEL_ASSIGN(Owned<VkBuffer> buffer, context.make(vk.CreateBuffer, vk.DestroyBuffer, info, kDoing));
    VkMemoryRequirements needs{};
    vk.GetBufferMemoryRequirements(context.device(), buffer.get(), &needs);
    const MemoryUse use = desc.usage == BufferUsage::Readback ? MemoryUse::Readback : MemoryUse::Buffer;
    KACHEL_ASSIGN(const Allocator::Allocation memory, context.allocator().allocate(needs, use));
    buffer.adopt(memory);
    KACHEL_TRY(check(vk.BindBufferMemory(context.device(), buffer.get(), memory.memory, memory.offset), kDoing));
    context.label(VK_OBJECT_TYPE_BUFFER, buffer.as_number(), desc.label);
    return BufferStorage{std::move(buffer), desc.size, gpu.new_id()};
}

template <class Record>
Result<void> allocate_and_fill(Gpu& gpu, Record& record) {
    const Blob blob = record.source.fetch();
    KACHEL_TRY(check_contents(record.desc, record.source, blob.bytes));
    KACHEL_TRY(allocate(gpu, record));
    for (size_t offset = 0; offset < blob.bytes.size();) {
        KACHEL_ASSIGN(offset, fill(gpu, record, blob.bytes, offset, kStagingSliceBytes));
    }
    return {};
}

Result<Owned<VkImage>> make_image(Context& context, const TextureDesc& desc, VkFormat format) {
    constexpr const char* kDoing = "making a texture";
    const Api& vk = context.vk();
    const bool is_volume = desc.type == TextureType::Volume;
    const bool stays_on_tile = desc.usage == TextureUsage::Transient && context.driver().capabilities.tile_msaa;
    VkImageCreateInfo info{VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO};
    if (desc.type == TextureType::Cube) info.flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
    if (is_volume && desc.usage != TextureUsage::Sampled) info.flags = VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT;
    info.imageType = is_volume ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D;
    info.format = format;
    info.extent = {uint32_t(desc.size.width), uint32_t(desc.size.height), uint32_t(is_volume ? desc.layers : 1)};
    info.mipLevels = desc.level_count();
    info.arrayLayers = is_volume ? 1 : desc.layers_at(0);
    info.samples = VkSampleCountFlagBits(desc.samples);
    info.usage = usage_of(desc, stays_on_tile);
    KACHEL_ASSIGN(Owned<VkImage> image, context.make(vk.CreateImage, vk.DestroyImage, info, kDoing));

    VkMemoryRequirements needs{};
    vk.GetImageMemoryRequirements(context.device(), image.get(), &needs);
    KACHEL_ASSIGN(const Allocator::Allocation memory,
                  context.allocator().allocate(needs, stays_on_tile ? MemoryUse::TransientImage : MemoryUse::Image));
    image.adopt(memory);
    KACHEL_TRY(check(vk.BindImageMemory(context.device(), image.get(), memory.memory, memory.offset), kDoing));
    context.label(VK_OBJECT_TYPE_IMAGE, image.as_number(), desc.label);
    return image;
}

}  // namespace

Result<Owned<VkImageView>> make_view(Context& context, VkImage image, VkImageViewType type, VkFormat format,
                                     const VkImageSubresourceRange& range) {
    const VkImageViewCreateInfo info{
        VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, nullptr, 0, image, type, format, {}, range};
    return context.make(context.vk().CreateImageView, context.vk().DestroyImageView, info, "making a texture's view");
}

Result<void> allocate(Gpu& gpu, BufferRecord& buffer) {
    KACHEL_ASSIGN(buffer.live.storage, make_storage(gpu, buffer.desc));
    return {};
}

Result<void> allocate(Gpu& gpu, TextureRecord& texture) {
    if (texture.window_queue) return {};
    const TextureDesc& desc = texture.desc;
    Context& context = gpu.context();
    TextureRecord::Live live{texture.resolve_format.value_or(gpu.driver().formats[size_t(desc.format)])};
    live.layout = is_only_drawn_to(desc) ? attachment_layout(desc) : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    KACHEL_ASSIGN(live.image, make_image(context, desc, live.format));
    if (!is_only_drawn_to(desc)) {
        const VkImageSubresourceRange all{aspects_of(live.format) & ~VK_IMAGE_ASPECT_STENCIL_BIT, 0,
                                          VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS};
        KACHEL_ASSIGN(live.view, make_view(context, live.image.get(), to_vk(desc.type), live.format, all));
    }
    if (desc.usage != TextureUsage::Transient) {
        KACHEL_ASSIGN(VkCommandBuffer commands, gpu.upload_commands());
        give_first_layout(context.vk(), commands, live.image.get(), live.format, live.layout);
    }
    live.is_undefined = !texture.source;
    texture.live = std::move(live);
    return {};
}

Result<size_t> fill(Gpu& /*gpu*/, const BufferRecord& buffer, Bytes contents, size_t offset, size_t budget) {
    const size_t size = std::min(budget, contents.size() - offset);
    std::memcpy(buffer.live.storage.buffer.mapping() + offset, contents.data() + offset, size);
    return offset + size;
}

Result<size_t> fill(Gpu& gpu, const TextureRecord& texture, Bytes contents, size_t offset, size_t budget) {
    const TextureDesc& desc = texture.desc;
    const TextureSlice slice = slice_at(desc, offset, budget);
    std::vector<unsigned char> repacked;
    KACHEL_ASSIGN(const BufferRange staged,
                  gpu.stage(as_copied(texture, contents.subspan(offset, slice.bytes), repacked)));
    KACHEL_ASSIGN(VkCommandBuffer commands, gpu.upload_commands());
    const Api& vk = gpu.context().vk();
    copy_to_image(vk, commands, gpu.records().buffers[staged.buffer], staged.offset, texture, slice);

    offset += slice.bytes;
    if (offset < contents.size() || offset == bytes_of_all_levels(desc)) return offset;
    constexpr VkFormatFeatureFlags kNeeded = VK_FORMAT_FEATURE_BLIT_SRC_BIT | VK_FORMAT_FEATURE_BLIT_DST_BIT |
                                             VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
    if (has_depth(desc.format) || (gpu.driver().features_of(texture.live.format) & kNeeded) != kNeeded) {
        return fail(ErrorCode::Unsupported, "texture '{}': this driver cannot generate levels of {}", desc.label,
                    name_of(desc.format));
    }
    generate_levels(vk, commands, texture);
    return offset;
}

Result<void> realize(Gpu& gpu, BufferRecord& buffer) {
    return allocate_and_fill(gpu, buffer);
}

Result<void> realize(Gpu& gpu, TextureRecord& texture) {
    return allocate_and_fill(gpu, texture);
}

Result<void> realize(Gpu& gpu, SamplerRecord& sampler) {
    const Sampling& sampling = sampler.desc.sampling;
    VkSamplerCreateInfo info{VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    info.magFilter = to_vk(sampling.mag);
    info.minFilter = to_vk(sampling.min);
    info.mipmapMode =
        sampling.mip == MipFilter::Linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST;
    info.addressModeU = to_vk(sampling.wrap_u);
    info.addressModeV = info.addressModeW = to_vk(sampling.wrap_v);
    info.compareEnable = sampler.desc.compare.has_value();
    info.compareOp = to_vk(sampler.desc.compare.value_or(Compare::Never));
    // A quarter still tells minification from magnification, and rounds to the first level.
    info.maxLod = sampling.mip == MipFilter::None ? 0.25F : VK_LOD_CLAMP_NONE;
    const Api& vk = gpu.context().vk();
    KACHEL_ASSIGN(sampler.live.sampler,
                  gpu.context().make(vk.CreateSampler, vk.DestroySampler, info, "making a sampler"));
    return {};
}

Result<void> match_resolve_formats(Gpu& gpu, const TargetDesc& target) {
    Records& records = gpu.records();
    for (int slot = 0; slot < kMaxColorAttachments; ++slot) {
        if (!target.colors[slot].texture || !target.resolves[slot].texture) continue;
        TextureRecord& samples = records.textures[target.colors[slot].texture];
        const VkFormat format = records.textures[target.resolves[slot].texture].live.format;
        if (format == samples.live.format || format == VK_FORMAT_UNDEFINED) continue;
        samples.resolve_format = format;
        KACHEL_TRY(allocate(gpu, samples));
        records.targets.for_each([&](TargetHandle, TargetRecord& other) {
            if (draws_to(other.desc, target.colors[slot].texture)) other.live = {};
        });
    }
    return {};
}

Result<void> replace_storage(Gpu& gpu, BufferRecord& buffer, size_t size) {
    std::vector<BufferStorage>& replaced = buffer.live.replaced;
    size_t capacity = buffer.desc.size;
    if (size > capacity) {
        capacity = size + size / 4;  // Room to grow, so that a slowly growing list seldom reallocates.
        replaced.clear();
    }
    BufferStorage storage;
    if (!replaced.empty() && gpu.context().has_passed(replaced.front().last_use)) {
        storage = std::move(replaced.front());
        replaced.erase(replaced.begin());
    } else {
        KACHEL_ASSIGN(storage, make_storage(gpu, {buffer.desc.usage, capacity, buffer.desc.label}));
    }
    std::swap(storage, buffer.live.storage);
    storage.last_use = gpu.context().pending();
    if (storage.buffer && storage.size == capacity) replaced.push_back(std::move(storage));
    buffer.desc.size = capacity;
    buffer.source = {};
    return {};
}

}  // namespace kachel::vulkan
