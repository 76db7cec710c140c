#include "gpu/checked_queue.h"

#include "base/fail.h"

namespace kachel {

PassStep narrow(const PassStep& step, const TargetDesc& target, const PassOps& ops, Rect area) {
    // A host's framebuffer may have attachments that the target leaves out.
    const bool has_color =
        std::any_of(target.colors.begin(), target.colors.end(), [](auto image) { return bool(image.texture); });
    const DepthAccess allowed = !target.depth.texture              ? DepthAccess::None
                                : ops.depth.store == StoreOp::Keep ? DepthAccess::Test
                                                                   : DepthAccess::Write;
    return {step.color && has_color, std::min(step.depth, allowed), step.area.value_or(area).intersection(area)};
}

Result<size_t> padded_block_size(Bytes block, const Capabilities& capabilities) {
    if (block.empty() || block.size() > capabilities.max_uniform_block_bytes) {
        return invalid("a uniform block has {} bytes; this driver takes 1 to {}", block.size(),
                       capabilities.max_uniform_block_bytes);
    }
    return (block.size() + sizeof(Vec4) - 1) / sizeof(Vec4) * sizeof(Vec4);  // std140 pads to a whole vec4.
}

bool CheckedQueue::refuse(Error error) {
    if (!error_) error_ = std::move(error);
    return false;
}

bool CheckedQueue::check_write(const BufferDesc& buffer, size_t offset, Bytes bytes) {
    if (offset <= buffer.size && bytes.size() <= buffer.size - offset) return true;
    return refuse(invalid("buffer '{}' has {} bytes, too few for {} at offset {}", buffer.label, buffer.size,
                          bytes.size(), offset));
}

bool CheckedQueue::check_write(const TextureDesc& texture, bool is_writable, TextureImage image, Rect area,
                               Bytes pixels) {
    if (!is_writable || !texture.has_image(image.level, image.layer) ||
        area.intersection(Rect::covering(texture.size_at(image.level))) != area) {
        return refuse(invalid("texture '{}' has no such level, layer or area to write to", texture.label));
    }
    const size_t needed = area.size().area() * bytes_per_pixel(texture.format);
    return pixels.size() == needed ||
           refuse(invalid("texture '{}': the area takes {} bytes, not {}", texture.label, needed, pixels.size()));
}

bool CheckedQueue::check_copy(const TextureDesc& texture, bool is_readable, TextureImage image,
                              const BufferDesc& buffer) {
    if ((texture.format != Format::RGBA8 && texture.format != Format::SRGB8_A8) ||
        !texture.has_image(image.level, image.layer) || !is_readable) {
        return refuse(
            invalid("texture '{}' cannot be read back: that takes a lasting RGBA8 or SRGB8_A8 image with one sample",
                    texture.label));
    }
    const uint64_t bytes = texture.size_at(image.level).area() * 4;
    return (buffer.usage == BufferUsage::Readback && buffer.size >= bytes) ||
           refuse(invalid("buffer '{}' is not a read-back buffer of {} bytes", buffer.label, bytes));
}

bool CheckedQueue::check_attachment(const TargetDesc& target, const TextureDesc& texture, const AttachmentOps& ops) {
    if (texture.usage != TextureUsage::Transient || (ops.load != LoadOp::Load && ops.store == StoreOp::Discard))
        return true;
    return refuse(
        invalid("target '{}': the transient '{}' must be cleared and discarded", target.label, texture.label));
}

bool CheckedQueue::refuse_range(const ProgramDesc& program, const ShaderInput& block, const BufferRange& range) {
    return refuse(invalid("{}: the uniform block {} has {} bytes, but the range in group {}, slot {} has {}",
                          program.fragment.name, block.name, block.size, block.group, block.slot,
                          range.buffer ? range.size : 0));
}

bool CheckedQueue::refuse_placement(const ProgramDesc& program, const ShaderInput& block, const BufferDesc& buffer,
                                    size_t alignment) {
    return refuse(invalid("{}: the range for {} must lie within buffer '{}' and start at a multiple of {}",
                          program.fragment.name, block.name, buffer.label, alignment));
}

bool CheckedQueue::refuse_unbound(const ProgramDesc& program, const ShaderInput& texture) {
    return refuse(invalid("{}: {} needs a texture and a sampler in group {}, slot {}", program.fragment.name,
                          texture.name, texture.group, texture.slot));
}

bool CheckedQueue::refuse_sampling(const ProgramDesc& program, const TextureDesc& texture) {
    return refuse(invalid("{}: '{}' cannot be sampled: it is multisampled, transient, a host's, or being drawn to",
                          program.fragment.name, texture.label));
}

bool CheckedQueue::refuse_empty_slot(size_t slot) {
    return refuse(invalid("the pipeline needs a vertex buffer in slot {}", slot));
}

bool CheckedQueue::refuse_overrun(const char* kind, const BufferDesc& buffer) {
    return refuse(invalid("a draw reads past the end of {} buffer '{}'", kind, buffer.label));
}

}  // namespace kachel
