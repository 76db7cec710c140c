#include <utility>

#include "view/console.h"
#include "view/screen.h"

namespace kachel::cli {
namespace {

Result<std::string> first_plugged_in(const Kms& kms) {
    for (const KmsConnector& connector : kms.connectors()) {
        if (connector.connected) return connector.name;
    }
    return Error{ErrorCode::NoDriver, "no screen is plugged in; to wait for one, name its connector after --kms"};
}

class KmsScreen final : public Screen {
public:
    Result<void> open(const std::string& connector, std::optional<Size> size) {
        KmsOptions options;
        options.on_hotplug = [this](const KmsConnector&) { console_.wake(); };
        KACHEL_ASSIGN(kms_, Kms::open(std::move(options)));
        KACHEL_ASSIGN(connector_, connector.empty() ? first_plugged_in(*kms_) : connector);
        if (size) mode_ = KmsMode{*size};
        return {};
    }

    std::string name() const override { return connector_; }
    Connection connection() const override { return kms_->connection(); }

    Result<Display> create_display(Engine& engine, const RenderSettings& settings) override {
        return engine.create_display(kms_, connector_, settings, mode_);
    }

    Result<void> wait(Timeout timeout, Display& display, Input& input) override {
        // The next flip is less than a refresh away, and keys can wait as long.
        if (timeout && display.is_behind()) display.wait_for_output(std::exchange(*timeout, {}));
        console_.wait(timeout, input);
        return {};
    }

private:
    Console console_;
    std::shared_ptr<Kms> kms_;
    std::string connector_;
    std::optional<KmsMode> mode_;
};

}  // namespace

Result<std::unique_ptr<Screen>> open_kms_screen(const std::string& connector, std::optional<Size> size) {
    auto screen = std::make_unique<KmsScreen>();
    KACHEL_TRY(screen->open(connector, size));
    return screen;
}

}  // namespace kachel::cli
