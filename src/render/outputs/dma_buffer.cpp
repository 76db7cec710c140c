#include "render/outputs/dma_buffer.h"

#include "base/fail.h"
#include "gpu/hung_gpu.h"

namespace kachel {
namespace {

/// More than any encoder's or screen's ring, so reaching it means that buffers are not coming round.
constexpr size_t kMaxImports = 16;

// As in drm_fourcc.h, which only Linux has.
constexpr uint32_t kXrgb = 0x34325258, kArgb = 0x34325241, kXbgr = 0x34324258, kAbgr = 0x34324241;
constexpr uint64_t kLinear = 0;

/// The application names each buffer, and hands the picture on.
class ExportOutput final : public DmaBufferOutput {
public:
    using DmaBufferOutput::DmaBufferOutput;
    using Output::set_target;

    Result<Images> acquire() override { return images_; }
    bool keeps_picture() const override { return false; }
    Result<void> set_target(std::shared_ptr<const DmaBuffer> buffer) override { return draw_to(buffer); }
};

}  // namespace

void DmaBufferOutput::forget_buffers() {
    imported_.clear();
    current_.reset();
    images_ = {{}, {}, {}, false, false, images_.epoch + 1};
}

Result<void> DmaBufferOutput::renew_textures() {
    const std::shared_ptr<const DmaBuffer> buffer = current_;
    forget_buffers();
    if (!buffer) return {};
    current_ = buffer;  // So that a failed import is tried again.
    return draw_to(buffer);
}

/// As sRGB if possible, since blending and the MSAA resolve then need no other target. OpenGL ES has that only with red
/// first, so a buffer with blue first is passed off as such; a layout with a modifier might not survive that.
Result<DmaBufferOutput::Import> DmaBufferOutput::import(const std::shared_ptr<const DmaBuffer>& buffer) {
    const bool has_blue_first = buffer->fourcc == kXrgb || buffer->fourcc == kArgb;
    const bool is_plain = buffer->modifier.value_or(kLinear) == kLinear && buffer->planes.size() == 1;
    if (buffer->fourcc == kAbgr || (is_plain && (has_blue_first || buffer->fourcc == kXbgr))) {
        auto alias = std::make_shared<DmaBuffer>(*buffer);
        alias->fourcc = kAbgr;
        alias->owner = std::const_pointer_cast<DmaBuffer>(buffer);
        Result<Texture> texture = device_.import_srgb_attachment(std::move(alias));
        if (texture) return Import{*std::move(texture), true, has_blue_first};
        if (texture.error().code == ErrorCode::ContextLost) return texture.error();
    }
    KACHEL_ASSIGN(Texture texture, device_.import_texture(buffer, TextureUsage::Attachment));
    return Import{std::move(texture)};
}

Result<void> DmaBufferOutput::draw_to(const std::shared_ptr<const DmaBuffer>& buffer) {
    if (!buffer) return invalid("the dma-buf is null");
    if (imported_.count(buffer.get()) == 0) {
        KACHEL_ASSIGN(Import added, import(buffer));
        const auto differs = [&](const Import& other) {
            return buffer->size != images_.size || added.is_srgb != other.is_srgb ||
                   added.swaps_red_and_blue != other.swaps_red_and_blue;
        };
        if (imported_.size() == kMaxImports || (!imported_.empty() && differs(imported_.begin()->second)))
            forget_buffers();
        imported_.emplace(buffer.get(), std::move(added));
    }
    const Import& current = imported_.at(buffer.get());
    current_ = buffer;
    images_.size = buffer->size;
    images_.color = current.texture;
    images_.swaps_red_and_blue = current.swaps_red_and_blue;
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
