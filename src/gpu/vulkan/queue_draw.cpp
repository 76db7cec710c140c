// Bindings are only noted when they are set. A draw checks and binds those that have changed and that it uses.

#include "base/fail.h"
#include "gpu/vulkan/queue.h"
#include "gpu/vulkan/transfers.h"

namespace kachel::vulkan {

void VulkanQueue::set_pipeline(PipelineHandle pipeline) {
    bound_.pipeline = pipeline;
}

void VulkanQueue::set_bind_group(int index, const BindGroup& group) {
    KACHEL_ASSERT(index >= 0 && index < kMaxBindGroups, "no such bind group");
    bound_.groups[index] = group;
    recorded_.groups[index] = false;
}

void VulkanQueue::set_vertex_buffer(int index, BufferHandle buffer, size_t offset) {
    KACHEL_ASSERT(index >= 0 && index < kMaxVertexBuffers, "no such vertex buffer slot");
    bound_.vertex_buffers[index] = {buffer, offset};
}

void VulkanQueue::set_index_buffer(BufferHandle buffer, IndexType type) {
    if (buffer != bound_.index_buffer || type != bound_.index_type) recorded_.indices = false;
    bound_.index_buffer = buffer;
    bound_.index_type = type;
}

bool VulkanQueue::bind_pipeline(PipelineRecord& pipeline, const ProgramRecord& program) {
    const uint64_t key = pass_.signature << 3 | uint64_t(step_.depth) << 1 | uint64_t(step_.color);
    auto& variants = pipeline.live.variants;
    auto variant =
        std::find_if(variants.begin(), variants.end(), [&](const auto& known) { return known.first == key; });
    if (variant == variants.end()) {
        Result<Owned<VkPipeline>> made = gpu_.pipeline_cache().make(
            *context_, pipeline.desc, program, records_.targets[pass_.target], pass_.render_pass, step_);
        if (!accept(made)) return false;
        variant = variants.emplace(variant, key, *std::move(made));
    }
    vk().CmdBindPipeline(commands(), VK_PIPELINE_BIND_POINT_GRAPHICS, variant->second.get());
    recorded_.pipeline = bound_.pipeline;
    if (std::exchange(recorded_.program, pipeline.desc.program) != pipeline.desc.program) recorded_.groups = {};
    return true;
}

bool VulkanQueue::show_to_vertices(const ProgramRecord& program, TextureRecord& texture) {
    if (!texture.live.is_hidden_from_vertices) return true;
    if (!pass_.starts_a_part && texture.live.drawn_in == context_->pending()) {
        return refuse(
            invalid("{} reads '{}', which this frame drew, so its program must be made before the pass begins",
                    program.desc.vertex.name, texture.desc.label));
    }
    const Result<VkCommandBuffer> before_pass = frame().commands.ahead();
    if (!accept(before_pass)) return false;
    show_attachments_to_vertices(vk(), *before_pass);
    texture.live.is_hidden_from_vertices = false;
    return true;
}

bool VulkanQueue::check_texture(const ProgramRecord& program, const ProgramInput& input) {
    const SampledTexture& sampled = bound_.groups[input.group].textures[input.slot];
    if (!sampled.texture || !sampled.sampler) return refuse_unbound(program.desc, input);
    TextureRecord& texture = records_.textures[sampled.texture];
    const bool may_be_drawn_to = texture.desc.usage != TextureUsage::Sampled && texture.desc.level_count() == 1;
    if (!texture.live.view || (may_be_drawn_to && draws_to(records_.targets[pass_.target].desc, sampled.texture)))
        return refuse_sampling(program.desc, texture.desc);
    if (texture.desc.type != input.type) {
        return refuse(invalid("{}: '{}' is not the kind of texture that {} samples", program.desc.fragment.name,
                              texture.desc.label, input.name));
    }
    if ((input.stages & VK_SHADER_STAGE_FRAGMENT_BIT) != 0)
        texture.live.reading_stages |= VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT;
    return (input.stages & VK_SHADER_STAGE_VERTEX_BIT) == 0 || show_to_vertices(program, texture);
}

bool VulkanQueue::bind_group(const ProgramRecord& program, int index) {
    const GroupInputs& inputs = program.code.groups[index];
    if (inputs.blocks.empty() && inputs.textures.empty()) return recorded_.groups[index] = true;
    const BindGroup& group = bound_.groups[index];
    const size_t alignment = gpu_.driver().capabilities.uniform_alignment;
    std::array<uint32_t, kUniformsPerGroup> offsets{};
    uint32_t count = 0;
    for (const ProgramInput& block : inputs.blocks) {
        const BufferRange& range = group.uniforms[block.slot];
        if (range.size < block.size || !range.buffer) return refuse_range(program.desc, block, range);
        const BufferDesc& buffer = records_.buffers[range.buffer].desc;
        if (uint64_t{range.offset} + range.size > buffer.size || range.offset % alignment != 0)
            return refuse_placement(program.desc, block, buffer, alignment);
        offsets[count++] = range.offset;
    }
    for (const ProgramInput& texture : inputs.textures) {
        if (!check_texture(program, texture)) return false;
    }
    const Result<VkDescriptorSet> set =
        gpu_.descriptors().set_for(program.live.set_layouts[index], inputs, group, records_);
    if (!accept(set)) return false;
    vk().CmdBindDescriptorSets(commands(), VK_PIPELINE_BIND_POINT_GRAPHICS, program.live.layout.get(), index, 1, &*set,
                               count, offsets.data());
    return recorded_.groups[index] = true;
}

void VulkanQueue::bind_vertices(const PipelineDesc& pipeline, uint32_t first_instance) {
    for (uint32_t index = 0; index < pipeline.vertex_buffers.size(); ++index) {
        const VertexBufferLayout& layout = pipeline.vertex_buffers[index];
        if (layout.attributes.empty()) continue;
        const VertexBuffer& bound = bound_.vertex_buffers[index];
        VkBuffer buffer = records_.buffers[bound.buffer].live.storage.buffer.get();
        const VkDeviceSize offset = bound.offset + (layout.per_instance ? size_t{first_instance} * layout.stride : 0);
        if (recorded_.vertex_buffers[index] == buffer && recorded_.vertex_offsets[index] == offset) continue;
        recorded_.vertex_buffers[index] = buffer;
        recorded_.vertex_offsets[index] = offset;
        vk().CmdBindVertexBuffers(commands(), index, 1, &buffer, &offset);
    }
}

void VulkanQueue::record(Span<const Draw> draws, bool indexed) {
    expect(Phase::Pass);
    const auto is_empty = [](const Draw& draw) { return draw.count == 0 || draw.instances == 0; };
    if (!pass_.render_pass || !has_viewport_ || std::all_of(draws.begin(), draws.end(), is_empty)) return;
    KACHEL_ASSERT(bound_.pipeline && (bound_.index_buffer || !indexed),
                  "a draw needs a pipeline, and indices if it is indexed");
    if (!caches_state_) recorded_ = {};
    PipelineRecord& pipeline = records_.pipelines[bound_.pipeline];
    const ProgramRecord& program = records_.programs[pipeline.desc.program];
    if (recorded_.pipeline != bound_.pipeline && !bind_pipeline(pipeline, program)) return;
    for (int group = 0; group < kMaxBindGroups; ++group) {
        if (!recorded_.groups[group] && !bind_group(program, group)) return;
    }
    const BufferRecord* indices = indexed ? &records_.buffers[bound_.index_buffer] : nullptr;
    if (indices && !std::exchange(recorded_.indices, true)) {
        vk().CmdBindIndexBuffer(commands(), indices->live.storage.buffer.get(), 0,
                                bound_.index_type == IndexType::Uint16 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32);
    }

    // Vulkan adds the first instance to the shader's index, and OpenGL ES does not.
    const bool binds_once =
        !program.code.reads_instance_index && gpu_.driver().capabilities.optimizations.has(Optimization::BaseInstance);
    bool is_bound = false;
    for (const Draw& draw : draws) {
        if (is_empty(draw) || !count_vertices(records_.buffers, bound_.vertex_buffers, pipeline.desc, draw, indexed))
            continue;
        if (indices && !count_indices(indices->desc, bound_.index_type, draw)) continue;
        if (!std::exchange(is_bound, binds_once)) bind_vertices(pipeline.desc, binds_once ? 0 : draw.first_instance);
        const uint32_t first_instance = binds_once ? draw.first_instance : 0;
        if (indices) {
            vk().CmdDrawIndexed(commands(), draw.count, draw.instances, draw.first, 0, first_instance);
        } else {
            vk().CmdDraw(commands(), draw.count, draw.instances, draw.first, first_instance);
        }
        ++counters_.draws;
    }
}

}  // namespace kachel::vulkan
