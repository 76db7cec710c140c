#pragma once

#include <map>

#include "render/outputs/output.h"

namespace kachel {

/// Draws into dma-bufs that come round again and again, importing each once.
class DmaBufferOutput : public Output {
public:
    using Output::Output;

    void finish_frame(Rect damage) override;
    /// Waits for the GPU, for a reader that knows nothing of it.
    Result<void> present() override;

protected:
    Result<void> draw_to(std::shared_ptr<const DmaBuffer> buffer);
    void forget_buffers();

    Images images_;

private:
    std::map<const DmaBuffer*, Texture> imported_;  ///< A texture keeps its buffer alive.
    Fence drawn_;
};

}  // namespace kachel
