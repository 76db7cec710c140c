#include "kachel/render/engine.h"

#include "render/display_impl.h"

namespace kachel {

Result<Engine> Engine::create(DeviceOptions options) {
    KACHEL_ASSIGN(auto device, Device::create(std::move(options)));
    return Engine(std::make_shared<Pool>(std::move(device)));
}

Result<Display> Engine::create_display(Size size, const RenderSettings& settings) {
    Display display(std::make_unique<Display::Impl>(pool_));
    KACHEL_TRY(display.set_settings(settings));
    KACHEL_TRY(display.resize(size));
    return display;
}

Device& Engine::device() {
    return pool_->device();
}

}  // namespace kachel
