#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kachel/base/dma_buffer.h"
#include "kachel/base/log.h"
#include "kachel/base/result.h"
#include "kachel/platform/native.h"

/// Screens with no window system, through Linux's kernel mode setting. Every call is safe from any thread.
namespace kachel {

struct KmsMode {
    Size size;
    double refresh_hz = 0;
};

struct KmsConnector {
    std::string name;  ///< As the kernel has it, such as "HDMI-A-1".
    bool connected = false;
    std::vector<KmsMode> modes;  ///< The preferred one first.
};

struct KmsOptions {
    std::string display_node;  ///< Empty: the first /dev/dri/card* that has connectors.
    std::string render_node;   ///< Empty: the display node, or another GPU's if that one cannot draw.
    bool atomic = true;        ///< False, or a kernel driver without atomic commits: the legacy calls.
    Log log = log_to_stderr;
    /// Called on Kachel's event thread after a connector has come or gone.
    std::function<void(const KmsConnector&)> on_hotplug;
};

/// One connector and the buffers that it scans out. It may be unplugged and plugged in at any time.
class KmsOutput {
public:
    struct Status {
        bool connected = false;
        KmsMode mode;
        /// Changes whenever the buffers are replaced or the screen has lost its picture.
        uint64_t epoch = 0;
    };
    struct Events {
        /// A buffer has reached the screen, at this time.
        std::function<void(std::chrono::steady_clock::time_point)> presented;
        /// `status` has changed, or `acquire` has a buffer again.
        std::function<void()> changed;
    };

    virtual ~KmsOutput() = default;

    /// They are called on Kachel's event thread, with no lock held, and never after this output is destroyed.
    virtual void set_events(Events events) = 0;
    virtual Status status() const = 0;
    /// A buffer that the screen is not using, the same until it is presented. Never waits: null while the connector
    /// is unplugged, or a frame is already waiting behind the pending flip.
    virtual Result<std::shared_ptr<const DmaBuffer>> acquire() = 0;
    /// Shows the acquired buffer at the next free vertical blank. Never waits for one, but for setting the mode.
    /// `damage` promises that all else is as in the frame before, and as this buffer last showed it.
    virtual Result<void> present(std::optional<Rect> damage) = 0;
    Result<void> present() { return present(std::nullopt); }
};

/// A display controller, and the GPU that draws for it.
class Kms {
public:
    /// Fails with `Unsupported` in a build without KMS.
    static Result<std::shared_ptr<Kms>> open(KmsOptions options = {});

    virtual ~Kms() = default;

    /// For `DeviceOptions::connection`. It keeps the GPU open, and may outlive this object.
    virtual Connection connection() const = 0;
    virtual bool is_atomic() const = 0;
    virtual std::vector<KmsConnector> connectors() const = 0;
    /// The connector need not be plugged in yet. Without a mode it takes the preferred one; a `refresh_hz` of 0 is any.
    /// The output keeps this object alive.
    virtual Result<std::unique_ptr<KmsOutput>> open_output(const std::string& connector,
                                                           std::optional<KmsMode> mode = {}) = 0;
};

/// A linear XRGB8888 buffer that a GPU can draw to, from a DRM node such as /dev/dri/renderD128.
Result<std::shared_ptr<const DmaBuffer>> allocate_dma_buffer(const std::string& node, Size size);

}  // namespace kachel
