#include "render/outputs/output.h"

#include "base/fail.h"

namespace kachel {

Result<void> Output::prepare_for_own_thread() {
    if (!own_queue_) {
        KACHEL_ASSIGN(own_queue_, device_.create_queue());
    }
    return {};
}

/// Zink, and by Skia's account some Malis and Adrenos, go wrong when a texture is attached with another count.
Result<void> Output::expect_samples(int samples) {
    if (samples_.value_or(samples) != samples) KACHEL_TRY(renew_textures());
    samples_ = samples;
    return {};
}

Result<void> Output::resize(Size /*size*/) {
    return invalid("only a headless display or a window can be resized");
}
Result<void> Output::resume(const NativeWindow& /*window*/) {
    return invalid("the display is not a window");
}
// NOLINTNEXTLINE(performance-unnecessary-value-param): the override keeps it
Result<void> Output::set_target(std::shared_ptr<const DmaBuffer> /*buffer*/) {
    return invalid("the display was not created for a dma-buf");
}
Result<void> Output::set_target(const HostFramebufferDesc& /*framebuffer*/) {
    return invalid("the display was not created for a host's framebuffer");
}

}  // namespace kachel
