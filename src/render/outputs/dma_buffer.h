#pragma once

#include <map>

#include "render/outputs/output.h"

namespace kachel {

/// Draws into dma-bufs that come round again and again, importing each once.
class DmaBufferOutput : public Output {
public:
    using Output::Output;
    using Output::set_target;

    Result<Images> acquire() override { return images_; }
    void finish_frame() override;
    /// Waits for the GPU, for a reader that knows nothing of it.
    Result<void> present() override;
    bool keeps_picture() const override { return false; }
    Result<void> set_target(std::shared_ptr<const DmaBuffer> buffer) override;

protected:
    void forget_buffers();

    Images images_;

private:
    std::map<const DmaBuffer*, Texture> imported_;  ///< A texture keeps its buffer alive.
    Fence drawn_;
};

}  // namespace kachel
