#pragma once

#include <memory>
#include <optional>
#include <string>

#include "kachel/render/settings.h"
#include "kachel/scene/scene.h"
#include "kachel/tile/report.h"

namespace kachel {

/// An output, a camera and the settings to draw with.
class Display {
public:
    struct Impl;
    explicit Display(std::unique_ptr<Impl> impl);
    Display(Display&& other) noexcept;
    Display& operator=(Display&& other) noexcept;
    ~Display();

    Size size() const;
    Result<void> resize(Size size);
    const RenderSettings& settings() const;
    Result<void> set_settings(const RenderSettings& settings);
    /// With a null id, the display takes the scene's oldest camera, and failing that frames all of the scene.
    void set_camera(NodeId camera);

    /// Commits the scene and draws it. Returns false, having made no call to the driver, if the picture would be the
    /// same as the last.
    Result<bool> draw(Scene& scene);

    /// The last picture, in sRGB with straight alpha. Waits for the GPU.
    Result<Image> read_pixels();
    /// Starts reading the last picture back. `poll_pixels` has it a frame or two later, and neither ever waits.
    Result<void> request_pixels();
    Result<std::optional<Image>> poll_pixels();

    /// A report with no frames, for `traffic` to fill.
    Report start_report(const GpuProfile& profile) const;
    /// What the last `draw` cost, by the traffic model.
    FrameTraffic traffic(const GpuProfile& profile) const;
    /// The passes of the last picture, and the reason for every load and store.
    std::string explain() const;

private:
    std::unique_ptr<Impl> impl_;
};

}  // namespace kachel
