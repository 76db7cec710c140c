#include "gpu/validate.h"

#include <bitset>

#include "base/fail.h"

namespace kachel {
namespace {

// The least that OpenGL ES 3.1 and Vulkan guarantee.
constexpr uint32_t kMaxVertexStride = 2048;

Result<void> check_texture(const TextureDesc& desc, const Capabilities& capabilities) {
    const bool is_volume = desc.type == TextureType::Volume;
    const int max_side = is_volume ? capabilities.max_volume_side : capabilities.max_texture_side;
    const int max_layers = is_volume ? max_side : capabilities.max_texture_layers;
    if (desc.type == TextureType::External) return invalid("an external texture can only be imported");
    if (desc.size.empty() || desc.layers < 1) return invalid("it is empty");
    if (std::max(desc.size.width, desc.size.height) > max_side) {
        return invalid("{}x{} is past this driver's limit of {} pixels a side", desc.size.width, desc.size.height,
                       max_side);
    }
    if (desc.layers > max_layers)
        return invalid("{} layers are past this driver's limit of {}", desc.layers, max_layers);
    if (desc.type == TextureType::Cube && desc.size.width != desc.size.height)
        return invalid("a cube's faces are square");

    TextureDesc complete = desc;
    complete.levels = TextureDesc::kAllLevels;
    if (desc.levels < 0 || desc.levels > complete.level_count()) {
        return invalid("it has {} levels; its size allows {}", desc.levels, complete.level_count());
    }
    if (desc.usage != TextureUsage::Sampled && !capabilities.can_render_to(desc.format)) {
        return fail(ErrorCode::Unsupported, "this driver cannot draw to {}", name_of(desc.format));
    }
    if (desc.samples != 1 && desc.samples != 4) return invalid("it has {} samples, not 1 or 4", desc.samples);
    if (desc.samples > capabilities.max_samples)
        return fail(ErrorCode::Unsupported, "this driver has no multisampling");
    if (desc.bottom_up && desc.samples == 1) return invalid("only a multisampled texture can be bottom-up");
    if (desc.samples > 1 && desc.usage == TextureUsage::Sampled) return invalid("only attachments can be multisampled");
    if ((desc.samples > 1 || desc.usage == TextureUsage::Transient) &&
        (desc.type != TextureType::Flat || desc.level_count() != 1)) {
        return invalid("a multisampled or transient texture is flat and has one level");
    }
    return {};
}

Result<void> check_target(const TargetDesc& desc, const Device& device) {
    std::optional<Size> size;
    std::optional<int> samples;
    const auto check_image = [&](TextureImage image, bool is_depth) -> Result<TextureDesc> {
        TextureDesc texture = device.describe(image.texture);
        if (texture.usage == TextureUsage::Sampled) return invalid("'{}' was not made as an attachment", texture.label);
        if (has_depth(texture.format) != is_depth) {
            return invalid("'{}' is {}, which is no {} format", texture.label, name_of(texture.format),
                           is_depth ? "depth" : "colour");
        }
        if (!texture.has_image(image.level, image.layer)) {
            return invalid("'{}' has no level {}, layer {}", texture.label, image.level, image.layer);
        }
        if (size && *size != texture.size_at(image.level)) return invalid("its attachments differ in size");
        size = texture.size_at(image.level);
        return texture;
    };

    for (int slot = 0; slot <= kMaxColorAttachments; ++slot) {
        const bool is_depth = slot == kMaxColorAttachments;
        const TextureImage image = is_depth ? desc.depth : desc.colors[slot];
        if (!image.texture) continue;
        KACHEL_ASSIGN(const TextureDesc texture, check_image(image, is_depth));
        if (samples && *samples != texture.samples) return invalid("its attachments differ in samples");
        samples = texture.samples;
        if (is_depth || !desc.resolves[slot].texture) continue;
        KACHEL_ASSIGN(const TextureDesc resolve, check_image(desc.resolves[slot], false));
        if (texture.samples == 1 || resolve.samples != 1 || resolve.format != texture.format ||
            resolve.usage == TextureUsage::Transient) {
            return invalid("a resolve goes from several samples to a lasting texture of the same format with one");
        }
    }
    if (!size) return invalid("it has no attachment");
    return {};
}

}  // namespace

uint32_t size_of(VertexFormat format) {
    constexpr uint32_t kSizes[] = {4, 8, 12, 16, 4, 8, 4, 8, 8, 8, 16};
    return kSizes[int(format)];
}

Result<void> validate(const TextureDesc& desc, const Capabilities& capabilities) {
    const Result<void> checked = check_texture(desc, capabilities);
    return checked ? checked : at(fmt::format("texture '{}'", desc.label), checked.error());
}

Result<void> validate(const TargetDesc& desc, const Device& device) {
    const Result<void> checked = check_target(desc, device);
    return checked ? checked : at(fmt::format("target '{}'", desc.label), checked.error());
}

Result<void> validate_read(const BufferDesc& desc, Size image, size_t bytes) {
    if (!image.empty() && bytes == image.area() * 4) return {};
    return invalid("buffer '{}' holds an image of {} bytes, not {}", desc.label, image.area() * 4, bytes);
}

uint32_t attributes_of(const PipelineDesc& desc) {
    uint32_t mask = 0;
    for (const VertexBufferLayout& layout : desc.vertex_buffers) {
        for (const VertexAttribute& attribute : layout.attributes) mask |= 1U << attribute.location;
    }
    return mask;
}

Result<void> validate_attributes(const PipelineDesc& desc, const ProgramDesc& program, uint32_t read) {
    const uint32_t missing = read & ~attributes_of(desc);
    if (missing == 0) return {};
    int location = 0;
    while ((missing >> location & 1) == 0) ++location;
    return invalid("{} reads attribute {}, which the pipeline does not supply", program.vertex.name, location);
}

Result<void> validate(const PipelineDesc& desc) {
    if (desc.vertex_buffers.size() > kMaxVertexBuffers) {
        return invalid("a pipeline has at most {} vertex buffers", kMaxVertexBuffers);
    }
    std::bitset<kMaxVertexAttributes> used;
    for (const VertexBufferLayout& layout : desc.vertex_buffers) {
        if (layout.stride > kMaxVertexStride) return invalid("a vertex stride is at most {} bytes", kMaxVertexStride);
        for (const auto& [location, format, offset] : layout.attributes) {
            if (location < 0 || location >= kMaxVertexAttributes || used[location]) {
                return invalid("vertex attribute {} is repeated, or not below {}", location, kMaxVertexAttributes);
            }
            if (uint64_t{offset} + size_of(format) > layout.stride) {
                return invalid("vertex attribute {} ends beyond its stride of {} bytes", location, layout.stride);
            }
            used.set(location);
        }
    }
    return {};
}

}  // namespace kachel
