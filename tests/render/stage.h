#pragma once

#include <functional>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "kachel/asset/shapes.h"
#include "kachel/render/engine.h"
#include "support/pictures.h"
#include "support/results.h"

namespace kachel::test {

inline constexpr Vec3 kBlack{0};
inline constexpr Vec3 kWhite{1};
inline constexpr Vec3 kRed{1, 0, 0};
inline constexpr Vec3 kGreen{0, 1, 0};
inline constexpr Vec3 kBlue{0, 0, 1};

/// From -1 to 1 in x and y, facing +Z, with (0, 0) of its texture at the top left.
GeometryData square();
Transform at(Vec3 position, float scale = 1);
Material unlit(Vec3 color);
Material translucent(Vec3 color, float alpha);
Material glowing(Vec3 emissive);
Material matte(Vec3 color = kWhite);
/// `pixels` is RGBA. It is sampled at the nearest texel.
MaterialTexture texture_of(Size size, std::vector<uint8_t> pixels);
std::shared_ptr<const Environment> environment_of(const std::function<Vec3(Vec3 direction)>& radiance);
/// A square on node 0, which the joint at node 1 moves.
Model skinned_square(const Material& material);

/// A dark, empty scene, seen along -Z by an orthographic camera whose picture runs from -1 to 1 upwards. Nothing is
/// tone-mapped, so a pixel's light can be worked out by hand.
/// If `KACHEL_TEST_PICTURES` names a folder, each test leaves its last picture there.
class Stage : public testing::Test {
protected:
    static constexpr int kSide = 64;
    static constexpr float kEyeZ = 5;

    Stage();
    void TearDown() override;

    NodeId add(const Material& material, const Transform& transform = {}, GeometryData geometry = square());
    /// Applies `settings`, draws, and reads `picture` back. Returns whether there was a frame.
    bool draw();
    /// What a new engine with no optimisation draws.
    Image reference();
    /// Of the last `draw`, as Mali runs them.
    std::vector<HardwarePass> passes() const;
    std::vector<std::string> pass_names() const;
    /// Whether the last `draw` drew a part of the shadow map, and kept the rest.
    bool repaired_shadows() const;

    /// Where the middle of a pixel is, and of the pixel that holds a point.
    Vec2 center_of(int column, int row) const;
    Vec2 snapped(Vec2 point) const;
    /// Linear, with straight alpha.
    Vec4 light_at(Vec2 point) const;
    /// Whether the pixel at `point` is within `levels` of 255 of a linear colour.
    testing::AssertionResult shows(Vec2 point, Vec3 color, float levels = 1) const;
    /// The centres of the pixels whose light satisfies `wanted`.
    std::vector<Vec2> pixels_where(const std::function<bool(Vec4 light)>& wanted) const;

    std::vector<std::string> warnings;
    Engine engine;
    RenderSettings settings;
    Display display;
    Scene scene;
    NodeId camera;
    Image picture;
    uint64_t draw_calls = 0;  ///< In the last `draw`.

private:
    std::pair<int, int> pixel_of(Vec2 point) const;
};

}  // namespace kachel::test
