#include <algorithm>
#include <array>

#include "base/fail.h"
#include "render/outputs/dma_buffer.h"

namespace kachel {
namespace {

class ScreenOutput final : public DmaBufferOutput {
public:
    ScreenOutput(Device& device, std::unique_ptr<KmsOutput> screen)
        : DmaBufferOutput(device), screen_(std::move(screen)), kernel_waits_(device.capabilities().implicit_sync) {}

    Result<Images> acquire() override {
        repainted_.reset();
        const KmsOutput::Status status = screen_->status();
        if (std::exchange(screen_epoch_, status.epoch) != status.epoch) forget_buffers();
        KACHEL_ASSIGN(const auto buffer, screen_->acquire());
        Images images;
        if (buffer) {
            KACHEL_TRY(draw_to(buffer));
            images = images_;
        } else {
            images.size = status.connected ? status.mode.size : Size();
            images.is_unplugged = !status.connected;
            images.epoch = images_.epoch;
        }
        images.refresh_hz = status.mode.refresh_hz;
        return images;
    }

    int buffer_age() override {
        for (size_t back = 0; back < presented_.size(); ++back) {
            if (presented_[back] == images_.color) return int(back) + 1;
        }
        return 0;
    }

    bool draw_only(Rect area) override {
        repainted_ = area;
        return true;
    }

    void finish_frame(Rect damage) override {
        if (!kernel_waits_) DmaBufferOutput::finish_frame(damage);
    }

    Result<void> present() override {
        if (!kernel_waits_) KACHEL_TRY(DmaBufferOutput::present());
        std::copy_backward(presented_.begin(), presented_.end() - 1, presented_.end());
        presented_[0] = images_.color;
        // Some kernel drivers upload the clip to a copy of the screen, and some to a copy of this buffer.
        return screen_->present(repainted_);
    }

    bool is_screen() const override { return true; }
    bool report_to(const KmsOutput::Events& events) override {
        screen_->set_events(events);
        return true;
    }

private:
    std::unique_ptr<KmsOutput> screen_;
    bool kernel_waits_;  ///< The flip waits for the GPU, so the CPU need not.
    uint64_t screen_epoch_ = 0;
    std::array<TextureHandle, 4> presented_;  ///< Newest first. A buffer that is imported anew has another handle.
    std::optional<Rect> repainted_;
};

}  // namespace

Result<std::unique_ptr<Output>> make_kms_output(Device& device, Kms& kms, const std::string& connector,
                                                std::optional<KmsMode> mode) {
    if (!device.capabilities().dma_buffers)
        return fail(ErrorCode::Unsupported, "this driver cannot import dma-bufs, which KMS output needs");
    KACHEL_ASSIGN(auto screen, kms.open_output(connector, mode));
    return std::make_unique<ScreenOutput>(device, std::move(screen));
}

}  // namespace kachel
