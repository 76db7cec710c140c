#include "gpu/vulkan/descriptors.h"

namespace kachel::vulkan {
namespace {

constexpr uint32_t kSetsPerPool = 64;
constexpr VkDescriptorType kBlock = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
constexpr VkDescriptorType kTexture = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
constexpr int kBindings = kUniformsPerGroup + kTexturesPerGroup;
constexpr const char* kBinding = "binding resources";

template <class Tag>
uint64_t as_word(Handle<Tag> handle) {
    return uint64_t{handle.generation} << 32 | handle.index;
}

}  // namespace

Result<VkDescriptorSetLayout> Descriptors::layout_for(const GroupInputs& inputs) {
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    for (const ProgramInput& block : inputs.blocks) bindings.push_back({uint32_t(block.slot), kBlock, 1, block.stages});
    for (const ProgramInput& texture : inputs.textures)
        bindings.push_back({uint32_t(kFirstTextureBinding + texture.slot), kTexture, 1, texture.stages});
    uint64_t key = 0;
    for (const VkDescriptorSetLayoutBinding& binding : bindings) {
        if ((binding.stageFlags & VK_SHADER_STAGE_VERTEX_BIT) != 0) key |= uint64_t{1} << binding.binding;
        if ((binding.stageFlags & VK_SHADER_STAGE_FRAGMENT_BIT) != 0)
            key |= uint64_t{1} << (kBindings + binding.binding);
    }
    Owned<VkDescriptorSetLayout>& layout = layouts_[key];
    if (!layout) {
        const Api& vk = context_.vk();
        const VkDescriptorSetLayoutCreateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0,
                                                   uint32_t(bindings.size()), bindings.data()};
        KACHEL_ASSIGN(layout,
                      context_.make(vk.CreateDescriptorSetLayout, vk.DestroyDescriptorSetLayout, info, kBinding));
    }
    return layout.get();
}

Result<VkDescriptorSet> Descriptors::set_for(VkDescriptorSetLayout layout, const GroupInputs& inputs,
                                             const BindGroup& group, const Records& records) {
    Key key;
    uint64_t layout_word = 0;
    std::memcpy(&layout_word, &layout, sizeof layout_word);
    key.add(layout_word);
    constexpr int kSizeBits = 24;
    for (const ProgramInput& block : inputs.blocks)
        key.add(records.buffers[group.uniforms[block.slot].buffer].live.storage.id << kSizeBits ^ block.size);
    for (const ProgramInput& texture : inputs.textures) {
        key.add(as_word(group.textures[texture.slot].texture));
        key.add(as_word(group.textures[texture.slot].sampler));
    }
    if (const auto known = sets_.find(key); known != sets_.end()) return known->second;
    KACHEL_ASSIGN(VkDescriptorSet set, allocate(layout));
    write(set, inputs, group, records);
    sets_.emplace(key, set);
    return set;
}

Result<VkDescriptorSet> Descriptors::allocate(VkDescriptorSetLayout layout) {
    const Api& vk = context_.vk();
    if (left_in_pool_ == 0) {
        const VkDescriptorPoolSize sizes[] = {{kBlock, kSetsPerPool * kUniformsPerGroup},
                                              {kTexture, kSetsPerPool * kTexturesPerGroup}};
        const VkDescriptorPoolCreateInfo info{
            VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, kSetsPerPool, 2, sizes};
        KACHEL_ASSIGN(auto pool, context_.make(vk.CreateDescriptorPool, vk.DestroyDescriptorPool, info, kBinding));
        pools_.push_back(std::move(pool));
        left_in_pool_ = kSetsPerPool;
    }
    --left_in_pool_;
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pools_.back().get(),
                                           1, &layout};
    VkDescriptorSet set = VK_NULL_HANDLE;
    KACHEL_TRY(check(vk.AllocateDescriptorSets(context_.device(), &info, &set), kBinding));
    return set;
}

void Descriptors::write(VkDescriptorSet set, const GroupInputs& inputs, const BindGroup& group,
                        const Records& records) const {
    std::array<VkDescriptorBufferInfo, kUniformsPerGroup> buffers{};
    std::array<VkDescriptorImageInfo, kTexturesPerGroup> images{};
    std::array<VkWriteDescriptorSet, kBindings> writes{};
    uint32_t count = 0;
    const auto add = [&](int binding, VkDescriptorType type) -> VkWriteDescriptorSet& {
        return writes[count++] = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, uint32_t(binding), 0, 1, type};
    };
    for (const ProgramInput& block : inputs.blocks) {
        buffers[block.slot] = {records.buffers[group.uniforms[block.slot].buffer].live.storage.buffer.get(), 0,
                               block.size};
        add(block.slot, kBlock).pBufferInfo = &buffers[block.slot];
    }
    for (const ProgramInput& input : inputs.textures) {
        const SampledTexture& sampled = group.textures[input.slot];
        const TextureRecord::Live& texture = records.textures[sampled.texture].live;
        images[input.slot] = {records.samplers[sampled.sampler].live.sampler.get(), texture.view.get(), texture.layout};
        add(kFirstTextureBinding + input.slot, kTexture).pImageInfo = &images[input.slot];
    }
    context_.vk().UpdateDescriptorSets(context_.device(), count, writes.data(), 0, nullptr);
}

void Descriptors::trim() {
    // One frame has shown how many a frame needs. Each ring of each queue needs some of its own.
    constexpr size_t kRoom = 8;
    if (std::exchange(was_just_trimmed_, false)) limit_ = std::max(limit_, kRoom * sets_.size());
    if (sets_.size() <= limit_) return;
    sets_.clear();
    pools_.clear();
    left_in_pool_ = 0;
    was_just_trimmed_ = true;
}

}  // namespace kachel::vulkan
