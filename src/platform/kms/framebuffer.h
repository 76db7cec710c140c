#pragma once

#include <memory>
#include <vector>

#include "platform/kms/gpu.h"

namespace kachel::kms {

/// A buffer that the GPU can draw to and the card can scan out.
class Framebuffer {
public:
    /// `modifiers` are the layouts that the plane takes. The card must outlive the result.
    static Result<std::unique_ptr<Framebuffer>> allocate(const Node& card, Gpu& gpu, Size size,
                                                         const std::vector<uint64_t>& modifiers);

    Framebuffer(const Node& card, uint32_t id, DmaBuffer buffer)
        : card_(card), id_(id), buffer_(std::make_shared<const DmaBuffer>(std::move(buffer))) {}
    Framebuffer(const Framebuffer&) = delete;
    Framebuffer& operator=(const Framebuffer&) = delete;
    ~Framebuffer() { card_.drm().ModeRmFB(card_.fd(), id_); }

    uint32_t id() const { return id_; }
    const std::shared_ptr<const DmaBuffer>& buffer() const { return buffer_; }

private:
    const Node& card_;
    uint32_t id_;
    std::shared_ptr<const DmaBuffer> buffer_;
};

}  // namespace kachel::kms
