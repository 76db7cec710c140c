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
        const bool is_busy = !buffer;
        if (buffer) KACHEL_TRY(DmaBufferOutput::set_target(std::move(buffer)));
        Images images = images_;
        if (is_busy)
            images = {status.connected ? status.mode.size : Size(), {}, {}, false, !status.connected, images_.epoch};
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
    bool keeps_picture() const override { return true; }
    bool report_to(const KmsOutput::Events& events) override {
        screen_->set_events(events);
        return true;
    }

    using Output::set_target;
    Result<void> set_target(std::shared_ptr<const DmaBuffer> buffer) override {
        return Output::set_target(std::move(buffer));
    }  // NOLINT(bugprone-parent-virtual-call)

private:
    std::unique_ptr<KmsOutput> screen_;
    bool kernel_waits_;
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
