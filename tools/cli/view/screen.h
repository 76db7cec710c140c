#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "kachel/render/engine.h"
#include "view/input.h"

namespace kachel::cli {

/// Empty: for ever.
using Timeout = std::optional<std::chrono::milliseconds>;

/// Where `kachel view` shows its picture and gets its input. It must outlive the engine and the display.
class Screen {
public:
    virtual ~Screen() = default;

    virtual std::string name() const = 0;
    virtual Connection connection() const = 0;
    virtual Result<Display> create_display(Engine& engine, const RenderSettings& settings) = 0;
    /// Sleeps until something happens or the time is up, and passes on all that has happened.
    virtual Result<void> wait(Timeout timeout, Display& display, Input& input) = 0;
    virtual void set_title(const std::string& /*title*/) {}
};

/// `size` is in the window system's units, which on a dense screen are larger than pixels.
Result<std::unique_ptr<Screen>> open_window(Size size);
/// With no `connector`, the first that is plugged in. With no `size`, its preferred mode.
Result<std::unique_ptr<Screen>> open_kms_screen(const std::string& connector, std::optional<Size> size);

}  // namespace kachel::cli
