#include "render/outputs/dma_buffer.h"

#include "base/fail.h"
#include "gpu/hung_gpu.h"

namespace kachel {
namespace {

/// More than any encoder's or screen's ring, so reaching it means that buffers are not coming round.
constexpr size_t kMaxImports = 16;

/// The application names each buffer, and hands the picture on.
class ExportOutput final : public DmaBufferOutput {
public:
    using DmaBufferOutput::DmaBufferOutput;
    using Output::set_target;

    Result<Images> acquire() override { return images_; }
    bool keeps_picture() const override { return false; }
    Result<void> set_target(std::shared_ptr<const DmaBuffer> buffer) override { return draw_to(std::move(buffer)); }
};

}  // namespace

void DmaBufferOutput::forget_buffers() {
    imported_.clear();
    images_ = {{}, {}, {}, false, false, images_.epoch + 1};
}

Result<void> DmaBufferOutput::draw_to(std::shared_ptr<const DmaBuffer> buffer) {
    if (!buffer) return invalid("the dma-buf is null");
    const DmaBuffer* key = buffer.get();
    if (imported_.count(key) == 0) {
        KACHEL_ASSIGN(Texture texture, device_.import_texture(std::move(buffer), TextureUsage::Attachment));
        if (imported_.size() == kMaxImports || (!imported_.empty() && key->size != images_.size)) forget_buffers();
        imported_.emplace(key, std::move(texture));
    }
    images_.size = key->size;
    images_.color = imported_.at(key);
    return {};
}

void DmaBufferOutput::finish_frame(Rect /*damage*/) {
    drawn_ = queue().insert_fence();
}

Result<void> DmaBufferOutput::present() {
    const uint64_t generation = device_.generation();
    KACHEL_ASSIGN(const bool finished, device_.wait(std::exchange(drawn_, {}), kHungGpu));
    if (generation != device_.generation())
        return fail(ErrorCode::ContextLost, "the context was lost before the frame had finished");
    if (!finished) return hung_gpu();
    return {};
}

Result<std::unique_ptr<Output>> make_dma_buffer_output(Device& device, std::shared_ptr<const DmaBuffer> buffer) {
    auto output = std::make_unique<ExportOutput>(device);
    KACHEL_TRY(output->set_target(std::move(buffer)));
    return output;
}

}  // namespace kachel
