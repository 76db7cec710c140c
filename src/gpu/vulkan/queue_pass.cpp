#include "base/fail.h"
#include "gpu/vulkan/enums.h"
#include "gpu/vulkan/queue.h"
#include "gpu/vulkan/render_passes.h"
#include "gpu/vulkan/transfers.h"

namespace kachel::vulkan {

bool VulkanQueue::check_target(const TargetRecord& target) {
    const auto is_at_hand = [&](const TextureRecord& texture) {
        if (texture.live.image || (texture.window_queue == this && !texture.live.window_images.empty())) return true;
        return refuse(invalid("target '{}': '{}' is not uploaded yet, or is the image of another queue's window",
                              target.desc.label, texture.desc.label));
    };
    for (int slot = 0; slot <= kDepthSlot; ++slot) {
        const TextureHandle handle = image_at(target.desc, slot).texture;
        if (!handle) continue;
        const TextureRecord& texture = records_.textures[handle];
        if (!is_at_hand(texture) || !check_attachment(target.desc, texture.desc, ops_at(pass_.ops, slot))) return false;
        if (slot == kDepthSlot || !target.desc.resolves[slot].texture) continue;
        const TextureRecord& resolve = records_.textures[target.desc.resolves[slot].texture];
        if (!is_at_hand(resolve)) return false;
        if (resolve.live.format != texture.live.format)
            return refuse(invalid("target '{}': samples that resolve into a window cannot also resolve into a texture",
                                  target.desc.label));
    }
    return true;
}

/// Only a draw shows whether a vertex shader reads what an earlier pass drew, and by then its pass is open.
bool VulkanQueue::make_room_for_barriers() {
    if (!gpu_.samples_in_vertex_shaders()) return true;
    if (open_samples_query_) {
        show_attachments_to_vertices(vk(), commands());
    } else if (!accept(frame().commands.split())) {
        return false;
    }
    pass_.starts_a_part = true;
    return true;
}

void VulkanQueue::begin_pass(TargetHandle target, const PassOps& ops) {
    expect(Phase::Frame);
    TargetRecord& record = records_.targets[target];
    const Rect whole = Rect::covering(record.size);
    pass_ = {target, ops, VK_NULL_HANDLE, 0, record.size, ops.area.value_or(whole).intersection(whole)};
    phase_ = Phase::Pass;
    if (!check_target(record) || !make_room_for_barriers()) return;
    const Result<PassBeginning> beginning = prepare_pass(*context_, records_, record, ops, pass_.area);
    if (!accept(beginning)) return;

    ++counters_.passes;
    pass_.render_pass = beginning->pass;
    pass_.signature = record.live.signature;
    if (gpu_.driver().messenger) {
        const VkDebugUtilsLabelEXT label{VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, nullptr, record.desc.label.c_str()};
        vk().CmdBeginDebugUtilsLabelEXT(commands(), &label);
    }
    const VkRenderPassBeginInfo info{VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     nullptr,
                                     beginning->pass,
                                     beginning->framebuffer,
                                     to_vk(beginning->area),
                                     beginning->clear_count,
                                     beginning->clears.data()};
    vk().CmdBeginRenderPass(commands(), &info, VK_SUBPASS_CONTENTS_INLINE);
    begin_step({});
}

void VulkanQueue::begin_step(const PassStep& step) {
    expect(Phase::Pass);
    if (!pass_.render_pass) return;
    step_ = narrow(step, records_.targets[pass_.target].desc, pass_.ops, pass_.area);
    bound_ = {};
    recorded_ = {};
    set_viewport(Rect::covering(pass_.size));
    set_scissor(pass_.area);
}

void VulkanQueue::set_viewport(Rect viewport) {
    expect(Phase::Pass);
    has_viewport_ = !viewport.empty();
    if (!pass_.render_pass || !has_viewport_) return;
    const VkViewport info{float(viewport.x), float(viewport.y), float(viewport.width), float(viewport.height), 0, 1};
    vk().CmdSetViewport(commands(), 0, 1, &info);
}

void VulkanQueue::set_scissor(Rect scissor) {
    expect(Phase::Pass);
    if (!pass_.render_pass) return;
    const VkRect2D info = to_vk(scissor.intersection(step_.area.value_or(pass_.area)));
    vk().CmdSetScissor(commands(), 0, 1, &info);
}

void VulkanQueue::end_pass() {
    expect(Phase::Pass);
    phase_ = Phase::Frame;
    if (query_began_in_pass_) close_open_query();
    if (!pass_.render_pass) return;
    vk().CmdEndRenderPass(commands());
    if (gpu_.driver().messenger) vk().CmdEndDebugUtilsLabelEXT(commands());
}

}  // namespace kachel::vulkan
