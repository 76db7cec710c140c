#pragma once

#include <functional>
#include <string>
#include <vector>

#include "gpu/spy_egl.h"
#include "kachel/gpu/readback.h"
#include "support/results.h"

namespace kachel::test {

/// 0xRRGGBBAA. Drivers poison with black or white, so tests draw with neither.
using Color = uint32_t;
inline constexpr Color kRed = 0xFF0000FF;
inline constexpr Color kGreen = 0x00FF00FF;
inline constexpr Color kBlue = 0x0000FFFF;
inline constexpr Color kYellow = 0xFFFF00FF;

Vec4 to_vec4(Color color);
std::vector<uint8_t> texels(const std::vector<Color>& colors);

inline constexpr Size kSize{16, 16};
inline constexpr Rect kTop{0, 0, 16, 8};
inline constexpr Rect kLeft{0, 0, 8, 16};

/// The colours at the top left, top right, bottom left and bottom right of a picture.
using Corners = std::array<Color, 4>;
Corners corners_of(const Readback::Pixels& pixels);
constexpr Corners all(Color color) {
    return {color, color, color, color};
}

/// Owns a device, and draws and reads simple pictures with it.
class GpuTest : public testing::Test {
protected:
    void SetUp() override { start(); }
    void TearDown() override;

    /// Makes the device, in place of any earlier one.
    void start(DeviceOptions options = {});
    void use(std::shared_ptr<Device> created);
    /// For a test that is about an optimisation: clears `KACHEL_DISABLE` until the test ends.
    void ignore_environment();

    Queue& queue() { return device->queue(); }
    Texture attachment(Format format = Format::RGBA8, int samples = 1, TextureUsage usage = TextureUsage::Attachment);
    Target target(TextureHandle color, TextureHandle depth = {});
    /// A pipeline for `paint`.
    Pipeline painter(PipelineDesc state = {});
    /// A full-screen pipeline. The fragment shader has `v_uv` and `color` declared.
    Pipeline fullscreen(const std::string& fragment);
    Pipeline pipeline(const ProgramDesc& program, PipelineDesc state = {});

    /// Fills the viewport with a counter-clockwise triangle, in every colour attachment.
    void paint(PipelineHandle pipeline, Color color, float depth = 0.5F);
    Result<void> frame(const std::function<void()>& commands);
    /// A frame of one pass.
    Result<void> pass(TargetHandle target, const std::function<void()>& commands, const PassOps& ops = {});
    Readback::Pixels read(TextureImage image);
    Corners corners(TextureHandle texture) { return corners_of(read({texture})); }

    std::shared_ptr<Device> device;

private:
    std::vector<Program> programs_;
    std::optional<std::string> disabled_by_environment_;
};

/// A `GpuTest` with every optimisation on and the spy under its device, which the test must `start`.
class SpiedTest : public GpuTest {
protected:
    using Arguments = std::vector<std::vector<int64_t>>;

    SpiedTest();
    void SetUp() override { ignore_environment(); }

    static DeviceOptions spied(Optimizations optimizations = {});
    /// Those of each recorded call of one function.
    Arguments arguments_of(std::string_view function) const;
    size_t count(std::string_view function) const { return arguments_of(function).size(); }
    /// The recorded calls that bind, clear, draw, resolve or invalidate, as those words.
    std::string outline() const;

    Spy& spy;
};

}  // namespace kachel::test
