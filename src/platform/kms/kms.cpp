#include "kachel/platform/kms.h"

#include "platform/kms/controller.h"

namespace kachel {
namespace kms {
namespace {

class Output final : public KmsOutput {
public:
    Output(std::shared_ptr<Kms> owner, Controller& controller, std::shared_ptr<Head> head)
        : owner_(std::move(owner)), controller_(controller), head_(std::move(head)) {}
    ~Output() override { controller_.close_head(head_); }

    void set_events(Events events) override { head_->set_events(std::move(events)); }
    Status status() const override { return head_->status(); }
    Result<std::shared_ptr<const DmaBuffer>> acquire() override { return head_->acquire(); }
    Result<void> present(std::optional<Rect> damage) override { return head_->present(damage); }

private:
    std::shared_ptr<Kms> owner_;
    Controller& controller_;
    std::shared_ptr<Head> head_;
};

/// The event thread shares the controller but not this object, so a callback may drop the last reference to it.
class Session final : public Kms, public std::enable_shared_from_this<Session> {
public:
    Session(std::shared_ptr<Controller> controller, EventThread thread)
        : controller_(std::move(controller)), thread_(std::move(thread)) {}

    Connection connection() const override {
        // The GPU alone, so that a device does not keep the screens from the next program.
        const std::shared_ptr<Gpu>& gpu = controller_->gpu();
        return {Connection::System::Gbm, gpu->device(), Connection::AngleBackend::Default, gpu};
    }
    bool is_atomic() const override { return controller_->card().is_atomic(); }
    std::vector<KmsConnector> connectors() const override { return controller_->connectors(); }

    Result<std::unique_ptr<KmsOutput>> open_output(const std::string& connector, std::optional<KmsMode> mode) override {
        KACHEL_ASSIGN(auto head, controller_->open_head(connector, mode));
        return std::make_unique<Output>(shared_from_this(), *controller_, std::move(head));
    }

private:
    std::shared_ptr<Controller> controller_;
    EventThread thread_;
};

/// Screens work without it, so a sandbox that forbids netlink gets only a warning.
Descriptor listen_for_hotplugs(const Log& log) {
    Result<Descriptor> socket = open_uevent_socket();
    if (socket) return *std::move(socket);
    if (log) log(LogLevel::Warning, socket.error().message + "; hot-plugging will go unnoticed");
    return {};
}

}  // namespace
}  // namespace kms

Result<std::shared_ptr<Kms>> Kms::open(KmsOptions options) {
    KACHEL_ASSIGN(const auto card, kms::Card::open(options.display_node, options.atomic));
    KACHEL_ASSIGN(auto gpu, kms::Gpu::open_for(card->node(), options.render_node));
    // Before the controller's first look at the connectors, so that no change falls in between.
    kms::Descriptor uevents = kms::listen_for_hotplugs(options.log);
    auto controller = std::make_shared<kms::Controller>(card, std::move(gpu), std::move(options));
    KACHEL_ASSIGN(kms::EventThread thread, kms::EventThread::start(card->node(), std::move(uevents), controller));
    return std::make_shared<kms::Session>(std::move(controller), std::move(thread));
}

}  // namespace kachel
