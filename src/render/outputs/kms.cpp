#include "base/fail.h"
#include "render/outputs/dma_buffer.h"

namespace kachel {
namespace {

class ScreenOutput final : public DmaBufferOutput {
public:
    ScreenOutput(Device& device, std::unique_ptr<KmsOutput> screen)
        : DmaBufferOutput(device), screen_(std::move(screen)), kernel_waits_(device.capabilities().implicit_sync) {}

    Result<Images> acquire() override {
        const KmsOutput::Status status = screen_->status();
        if (std::exchange(screen_epoch_, status.epoch) != status.epoch) forget_buffers();
        KACHEL_ASSIGN(auto buffer, screen_->acquire());
        Images images;
        if (buffer) {
            KACHEL_TRY(draw_to(std::move(buffer)));
            images = images_;
        } else {
            images.size = status.connected ? status.mode.size : Size();
            images.is_unplugged = !status.connected;
            images.epoch = images_.epoch;
        }
        images.refresh_hz = status.mode.refresh_hz;
        return images;
    }

    void finish_frame() override {
        if (!kernel_waits_) DmaBufferOutput::finish_frame();
    }

    Result<void> present() override {
        if (!kernel_waits_) KACHEL_TRY(DmaBufferOutput::present());
        return screen_->present();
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
