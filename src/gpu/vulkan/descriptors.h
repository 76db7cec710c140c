#pragma once

#include <map>
#include <unordered_map>

#include "gpu/vulkan/records.h"

namespace kachel::vulkan {

/// As the prelude numbers them.
inline constexpr int kFirstTextureBinding = kUniformsPerGroup;

/// Turns bind groups, which are values, into descriptor sets, and keeps them. Uniform offsets are dynamic, so a
/// steady frame finds all its sets here.
class Descriptors {
public:
    explicit Descriptors(Context& context) : context_(context) {}

    Result<VkDescriptorSetLayout> layout_for(const GroupInputs& inputs);
    /// The group must have been checked against the inputs.
    Result<VkDescriptorSet> set_for(VkDescriptorSetLayout layout, const GroupInputs& inputs, const BindGroup& group,
                                    const Records& records);
    /// Between frames: forgets all sets when there are many, as those of dead resources are never used again.
    void trim();

private:
    struct Key {
        void add(uint64_t word) {
            words[size++] = word;
            hash = (hash ^ word ^ word >> 32) * 0x9E3779B97F4A7C15;
        }
        bool operator==(const Key& other) const {
            return size == other.size && std::equal(words, words + size, other.words);
        }

        uint64_t words[1 + kUniformsPerGroup + 2 * kTexturesPerGroup];
        size_t size = 0;
        uint64_t hash = 0;
    };
    struct Hash {
        size_t operator()(const Key& key) const noexcept { return size_t(key.hash >> 16); }
    };

    Result<VkDescriptorSet> allocate(VkDescriptorSetLayout layout);
    void write(VkDescriptorSet set, const GroupInputs& inputs, const BindGroup& group, const Records& records) const;

    Context& context_;
    std::map<uint64_t, Owned<VkDescriptorSetLayout>> layouts_;
    std::vector<Owned<VkDescriptorPool>> pools_;
    uint32_t left_in_pool_ = 0;
    std::unordered_map<Key, VkDescriptorSet, Hash> sets_;
    size_t limit_ = 1024;
    bool was_just_trimmed_ = false;
};

}  // namespace kachel::vulkan
