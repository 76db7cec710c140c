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
    Result<void> draw_to(const std::shared_ptr<const DmaBuffer>& buffer);
    void forget_buffers();
    Result<void> renew_textures() override;

    Images images_;

private:
    struct Import {
        Texture texture;  ///< It keeps its buffer alive.
        bool is_srgb = false;
        bool swaps_red_and_blue = false;
    };

    Result<Import> import(const std::shared_ptr<const DmaBuffer>& buffer);

    std::map<const DmaBuffer*, Import> imported_;  ///< All are of one size and kind.
    std::shared_ptr<const DmaBuffer> current_;
    Fence drawn_;
};

}  // namespace kachel
