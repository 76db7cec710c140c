// A target and its operations as a render pass. Layout changes and barriers are part of the pass: they hold back the
// fragments of later passes, and never their vertices.

#include "gpu/vulkan/render_passes.h"

#include "gpu/vulkan/enums.h"
#include "gpu/vulkan/storage.h"
#include "gpu/vulkan/transfers.h"

namespace kachel::vulkan {
namespace {

constexpr const char* kMaking = "making a target";
constexpr int kMaxAttachments = 2 * kMaxColorAttachments + 1;

struct Attachment {
    TextureRecord* texture = nullptr;
    TextureImage image;
    int slot = 0;
    bool is_resolve = false;
    VkFormat format = VK_FORMAT_UNDEFINED;
};

/// In the order of the render pass: the colours, the depth, the resolves.
class Attachments {
public:
    Attachments(Records& records, const TargetDesc& desc) {
        const auto add = [&](TextureImage image, int slot, bool is_resolve) {
            if (!image.texture) return;
            TextureRecord& texture = records.textures[image.texture];
            list_[count_++] = {&texture, image, slot, is_resolve, texture.live.format};
        };
        for (int slot = 0; slot <= kDepthSlot; ++slot) add(image_at(desc, slot), slot, false);
        for (int slot = 0; slot < kMaxColorAttachments; ++slot) {
            if (desc.colors[slot].texture) add(desc.resolves[slot], slot, true);
        }
    }

    const Attachment* begin() const { return list_.data(); }
    const Attachment* end() const { return list_.data() + count_; }

private:
    std::array<Attachment, kMaxAttachments> list_;
    size_t count_ = 0;
};

VkAttachmentLoadOp load_op_for(const Driver& driver, const Attachment& attachment, const AttachmentOps& ops) {
    if (attachment.is_resolve) return VK_ATTACHMENT_LOAD_OP_DONT_CARE;
    if (ops.load == LoadOp::Clear) return VK_ATTACHMENT_LOAD_OP_CLEAR;
    const bool skips =
        attachment.texture->live.is_undefined && driver.capabilities.optimizations.has(Optimization::Discard);
    return skips ? VK_ATTACHMENT_LOAD_OP_DONT_CARE : VK_ATTACHMENT_LOAD_OP_LOAD;
}

void note_drawn(const Attachment& attachment, const AttachmentOps& ops, Serial serial) {
    const TextureDesc& desc = attachment.texture->desc;
    TextureRecord::Live& live = attachment.texture->live;
    const bool is_only_image = desc.type == TextureType::Flat && desc.levels == 1 && live.window_images.empty();
    live.is_undefined = is_only_image && !attachment.is_resolve && ops.store == StoreOp::Discard;
    live.drawn_in = serial;
    live.is_hidden_from_vertices = true;
}

VkAttachmentStoreOp store_op_for(const Driver& driver, const AttachmentOps& ops) {
    if (ops.store == StoreOp::Discard) return VK_ATTACHMENT_STORE_OP_DONT_CARE;
    const bool is_unchanged = ops.store == StoreOp::Keep && ops.load == LoadOp::Load;
    return is_unchanged && driver.store_op_none ? VK_ATTACHMENT_STORE_OP_NONE : VK_ATTACHMENT_STORE_OP_STORE;
}

VkAttachmentDescription describe(const Driver& driver, const Attachment& attachment, const PassOps& all_ops,
                                 bool is_whole) {
    const TextureDesc& desc = attachment.texture->desc;
    const AttachmentOps& ops = ops_at(all_ops, attachment.slot);
    VkAttachmentDescription info{0, attachment.format, VkSampleCountFlagBits(desc.samples)};
    info.loadOp = load_op_for(driver, attachment, ops);
    info.storeOp = attachment.is_resolve ? VK_ATTACHMENT_STORE_OP_STORE : store_op_for(driver, ops);
    const bool has_stencil = (aspects_of(attachment.format) & VK_IMAGE_ASPECT_STENCIL_BIT) != 0;
    info.stencilLoadOp = has_stencil ? info.loadOp : VK_ATTACHMENT_LOAD_OP_DONT_CARE;
    info.stencilStoreOp = has_stencil ? info.storeOp : VK_ATTACHMENT_STORE_OP_DONT_CARE;
    // A layout belongs to all the slices of a volume, so an undefined one would lose the others.
    const bool keeps_contents =
        info.loadOp == VK_ATTACHMENT_LOAD_OP_LOAD || !is_whole || desc.type == TextureType::Volume;
    info.finalLayout = attachment.texture->live.layout;
    info.initialLayout = keeps_contents ? info.finalLayout : VK_IMAGE_LAYOUT_UNDEFINED;
    return info;
}

Result<Owned<VkRenderPass>> make_render_pass(Context& context, const TargetDesc& target, const Attachments& attachments,
                                             const PassOps& ops, bool is_whole) {
    constexpr VkAttachmentReference kUnused{VK_ATTACHMENT_UNUSED, VK_IMAGE_LAYOUT_UNDEFINED};
    std::vector<VkAttachmentDescription> descriptions;
    std::vector<VkAttachmentReference> drawn(kDepthSlot + 1, kUnused);
    std::vector<VkAttachmentReference> resolved(kMaxColorAttachments, kUnused);
    VkSubpassDescription subpass{0, VK_PIPELINE_BIND_POINT_GRAPHICS};
    for (const Attachment& attachment : attachments) {
        (attachment.is_resolve ? resolved : drawn)[attachment.slot] = {uint32_t(descriptions.size()),
                                                                       attachment_layout(attachment.texture->desc)};
        descriptions.push_back(describe(context.driver(), attachment, ops, is_whole));
        if (attachment.is_resolve) subpass.pResolveAttachments = resolved.data();
    }
    subpass.colorAttachmentCount = color_slots_of(target);
    subpass.pColorAttachments = drawn.data();
    if (target.depth.texture) subpass.pDepthStencilAttachment = &drawn[kDepthSlot];

    constexpr VkPipelineStageFlags kFragmentWork = kAttachmentStages | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT;
    const VkSubpassDependency dependencies[] = {
        {VK_SUBPASS_EXTERNAL, 0, kFragmentWork, kAttachmentStages, kAttachmentWrites, kAttachmentAccess},
        {0, VK_SUBPASS_EXTERNAL, kAttachmentStages, kFragmentWork, kAttachmentWrites, VK_ACCESS_SHADER_READ_BIT}};
    const VkRenderPassCreateInfo info{VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                      nullptr,
                                      0,
                                      uint32_t(descriptions.size()),
                                      descriptions.data(),
                                      1,
                                      &subpass,
                                      2,
                                      dependencies};
    return context.make(context.vk().CreateRenderPass, context.vk().DestroyRenderPass, info, kMaking);
}

Result<Owned<VkFramebuffer>> make_framebuffer(Context& context, TargetRecord& target, const Attachments& attachments,
                                              VkRenderPass pass) {
    std::vector<VkImageView> views;
    for (const Attachment& attachment : attachments) {
        const TextureRecord::Live& live = attachment.texture->live;
        VkImage image = live.image ? live.image.get() : live.window_images[live.window_index];
        const VkImageSubresourceRange range{aspects_of(attachment.format), uint32_t(attachment.image.level), 1,
                                            uint32_t(attachment.image.layer), 1};
        KACHEL_ASSIGN(auto view, make_view(context, image, VK_IMAGE_VIEW_TYPE_2D, attachment.format, range));
        views.push_back(target.live.views.emplace_back(std::move(view)).get());
    }
    const VkFramebufferCreateInfo info{VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                       nullptr,
                                       0,
                                       pass,
                                       uint32_t(views.size()),
                                       views.data(),
                                       uint32_t(target.size.width),
                                       uint32_t(target.size.height),
                                       1};
    return context.make(context.vk().CreateFramebuffer, context.vk().DestroyFramebuffer, info, kMaking);
}

/// A byte for each slot's format, all of which are below 256, and then the samples and a bit for each resolve.
uint64_t signature_of(const TargetRecord& target, const Attachments& attachments) {
    constexpr int kFormatBits = 8 * (kDepthSlot + 1);
    uint64_t signature = uint64_t(target.samples) << (kFormatBits + kMaxColorAttachments);
    for (const Attachment& attachment : attachments) {
        signature |= attachment.is_resolve ? uint64_t{1} << (kFormatBits + attachment.slot)
                                           : uint64_t(attachment.format) << (8 * attachment.slot);
    }
    return signature;
}

VkClearValue to_clear_value(const ClearValue& clear, int slot) {
    VkClearValue value{};
    if (slot == kDepthSlot) {
        value.depthStencil = {clear.depth, clear.stencil};
    } else {
        value.color = {{clear.color.x, clear.color.y, clear.color.z, clear.color.w}};
    }
    return value;
}

}  // namespace

uint32_t color_slots_of(const TargetDesc& desc) {
    uint32_t count = kMaxColorAttachments;
    while (count > 0 && !desc.colors[count - 1].texture) --count;
    return count;
}

Result<PassBeginning> prepare_pass(Context& context, Records& records, TargetRecord& target, const PassOps& ops,
                                   Rect area) {
    const Attachments attachments(records, target.desc);
    PassBeginning beginning;
    uint32_t key = 0;
    uint32_t window_index = 0;
    for (const Attachment& attachment : attachments) {
        window_index = std::max(window_index, attachment.texture->live.window_index);
        if (attachment.is_resolve) continue;
        const AttachmentOps& own = ops_at(ops, attachment.slot);
        key = key << 4 | uint32_t(load_op_for(context.driver(), attachment, own)) << 2 | uint32_t(own.store);
        if (own.load != LoadOp::Clear) continue;
        beginning.clear_count = uint32_t(&attachment - attachments.begin()) + 1;
        beginning.clears[beginning.clear_count - 1] = to_clear_value(own.clear, attachment.slot);
    }
    // A clear is of the whole attachment, and a render area cannot be empty.
    const Rect whole = Rect::covering(target.size);
    beginning.area = beginning.clear_count > 0 ? whole : area.empty() ? Rect{0, 0, 1, 1} : area;
    key = key << 1 | uint32_t(beginning.area == whole);

    TargetRecord::Live& live = target.live;
    auto pass =
        std::find_if(live.passes.begin(), live.passes.end(), [&](const auto& known) { return known.first == key; });
    if (pass == live.passes.end()) {
        KACHEL_ASSIGN(auto made, make_render_pass(context, target.desc, attachments, ops, beginning.area == whole));
        pass = live.passes.emplace(pass, key, std::move(made));
        live.signature = signature_of(target, attachments);
    }
    beginning.pass = pass->second.get();

    if (live.framebuffers.size() <= window_index) live.framebuffers.resize(window_index + 1);
    Owned<VkFramebuffer>& framebuffer = live.framebuffers[window_index];
    if (!framebuffer) {
        KACHEL_ASSIGN(framebuffer, make_framebuffer(context, target, attachments, beginning.pass));
    }
    beginning.framebuffer = framebuffer.get();
    for (const Attachment& attachment : attachments)
        note_drawn(attachment, ops_at(ops, attachment.slot), context.pending());
    return beginning;
}

}  // namespace kachel::vulkan
