#include <cmath>

#include "stage.h"

namespace kachel::test {
namespace {

/// As Khronos specifies it.
Vec3 pbr_neutral(Vec3 color) {
    const float darkest = std::min({color.r, color.g, color.b});
    color -= darkest < 0.08F ? darkest - 6.25F * darkest * darkest : 0.04F;
    const float peak = std::max({color.r, color.g, color.b});
    if (peak < 0.76F) return color;
    const float new_peak = 1 - 0.24F * 0.24F / (peak + 0.24F - 0.76F);
    return glm::mix(color * (new_peak / peak), Vec3(new_peak), 1 - 1 / (0.15F * (peak - new_peak) + 1));
}

Vec3 aces(Vec3 color) {
    const auto times = [](Vec3 x, Vec3 y, Vec3 z, Vec3 v) { return Vec3(dot(x, v), dot(y, v), dot(z, v)); };
    const Vec3 v = times({0.59719F, 0.35458F, 0.04823F}, {0.07600F, 0.90834F, 0.01566F}, {0.02840F, 0.13383F, 0.83777F},
                         color / 0.6F);
    return times({1.60475F, -0.53108F, -0.07367F}, {-0.10208F, 1.10813F, -0.00605F}, {-0.00327F, -0.07276F, 1.07602F},
                 (v * (v + 0.0245786F) - 0.000090537F) / (v * (0.983729F * v + 0.4329510F) + 0.238081F));
}

using ToneMaps = Stage;

TEST_F(ToneMaps, EachFollowsItsFormulaAfterExposure) {
    const Vec3 colors[] = {{0.02F, 0.05F, 0.1F}, Vec3(0.18F), {0.9F, 0.5F, 0.1F}, {4, 1, 0}, {30, 20, 50}};
    const auto place = [](int index) { return Vec2(0.4F * float(index) - 0.8F, 0); };
    for (int i = 0; i < 5; ++i) add(glowing(colors[i]), at(Vec3(place(i), 0), 0.15F));
    for (const ToneMap map : {ToneMap::None, ToneMap::Neutral, ToneMap::Aces}) {
        for (const float exposure : {0.25F, 1.0F, 3.0F}) {
            settings.tone_map = map;
            settings.exposure = exposure;
            draw();
            for (int i = 0; i < 5; ++i) {
                const Vec3 light = colors[i] * exposure;
                const Vec3 mapped = map == ToneMap::None   ? light
                                    : map == ToneMap::Aces ? aces(light)
                                                           : pbr_neutral(light);
                EXPECT_TRUE(shows(place(i), mapped)) << int(map) << " at " << exposure;
            }
        }
    }
}

using Backgrounds = Stage;

TEST_F(Backgrounds, AColorIsExactAndTheEnvironmentIsToneMapped) {
    settings = {4, ToneMap::Neutral, 2, Background::Color, {0.9F, 0.3F, 0.1F}};
    scene.set_environment(environment_of([](Vec3) { return Vec3(1, 0.5F, 0.25F); }));
    draw();
    EXPECT_TRUE(shows({0, 0}, settings.background_color));
    settings.background = Background::Environment;
    draw();
    EXPECT_TRUE(shows({0, 0}, pbr_neutral({2, 1, 0.5F})));
    scene.set_environment(nullptr);
    draw();
    EXPECT_TRUE(shows({0, 0}, kBlack));
    EXPECT_EQ(light_at({0, 0}).a, 1);
}

TEST_F(Backgrounds, ATransparentOneGivesStraightAlpha) {
    settings.background = Background::Transparent;
    settings.background_color = kRed;
    const Vec3 color(0.8F, 0.4F, 0.1F);
    add(translucent(color, 0.4F), at({0, 0, 0}, 0.5F));
    draw();
    EXPECT_TRUE(shows({0, 0}, color, 2));
    EXPECT_NEAR(light_at({0, 0}).a, 0.4F, 0.005F);
    EXPECT_EQ(light_at({0.9F, 0}), Vec4(0));
}

using Multisampling = Stage;

TEST_F(Multisampling, SamplesAreAveragedInLinearLightAfterTheToneMap) {
    settings.samples = 4;
    const Vec2 edge = snapped({0, 0});
    add(glowing({100, 0.5F, 0}), at({edge.x - 1, 0, 0}));
    draw();
    EXPECT_TRUE(shows(edge, Vec3(1, 0.5F, 0) / 2.0F));
    settings.background = Background::Transparent;
    draw();
    EXPECT_TRUE(shows(edge, {1, 0.5F, 0}, 2));
    EXPECT_NEAR(light_at(edge).a, 0.5F, 0.005F);
}

using Alpha = Stage;

TEST_F(Alpha, AnOpaqueSurfaceIgnoresIt) {
    settings.background = Background::Transparent;
    Material material = translucent(kGreen, 0.1F);
    material.alpha_mode = AlphaMode::Opaque;
    add(material);
    draw();
    EXPECT_EQ(light_at({0, 0}), Vec4(kGreen, 1));
}

TEST_F(Alpha, AMaskIsAllOrNothingAndHidesOnlyWhereItIs) {
    Material material = unlit(kWhite);
    material.alpha_mode = AlphaMode::Mask;
    material.alpha_cutoff = 0.3F;
    material.base_color_texture = texture_of({2, 1}, {0, 255, 0, 70, 0, 255, 0, 85});
    add(material, at({0, 0, 1}));
    add(translucent(kRed, 1));
    draw();
    EXPECT_TRUE(shows({-0.5F, 0}, kRed));
    EXPECT_TRUE(shows({0.5F, 0}, kGreen));
}

TEST_F(Alpha, AMaskKeepsWhatEqualsItsCutoff) {
    Material material = translucent(kGreen, 0.4F);
    material.alpha_mode = AlphaMode::Mask;
    material.alpha_cutoff = 0.4F;
    add(material);
    draw();
    EXPECT_TRUE(shows({0, 0}, kGreen));
}

TEST_F(Alpha, BlendingIsBackToFrontInLinearLight) {
    const NodeId red = add(translucent(kRed, 0.5F), at({0, 0, 2}));
    add(unlit(kBlue));
    add(translucent(kGreen, 0.5F), at({0, 0, 1}));
    add(translucent(kWhite, 0.5F), at({0, 0, -1}));
    draw();
    EXPECT_TRUE(shows({0, 0}, {0.5F, 0.25F, 0.25F}));
    scene.set_position(red, {0, 0, 0.5F});
    draw();
    EXPECT_TRUE(shows({0, 0}, {0.25F, 0.5F, 0.25F}));
}

TEST_F(Alpha, TheOrderFollowsTheCamera) {
    for (const Vec3 color : {kRed, kBlue}) {
        Material material = translucent(color, 0.5F);
        material.double_sided = true;
        add(material, at({0, 0, color.r}));
    }
    draw();
    EXPECT_TRUE(shows({0, 0}, {0.5F, 0, 0.25F}));
    scene.set_transform(camera, Transform::look_at({0, 0, -kEyeZ}, Vec3(0)));
    draw();
    EXPECT_TRUE(shows({0, 0}, {0.25F, 0, 0.5F}));
}

TEST_F(Alpha, ASurfaceIsToneMappedBeforeItIsBlendedOverTheEnvironment) {
    scene.set_environment(environment_of([](Vec3) { return kBlue; }));
    settings.background = Background::Environment;
    settings.exposure = 8;
    add(translucent(kRed, 0.25F));
    draw();
    EXPECT_TRUE(shows({0, 0}, {0.25F, 0, 0.75F}));
}

}  // namespace
}  // namespace kachel::test
