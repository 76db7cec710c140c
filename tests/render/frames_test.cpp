#include "stage.h"

namespace kachel::test {
namespace {

using Names = std::vector<std::string>;

class Passes : public Stage {
protected:
    Passes() {
        settings.samples = 4;
        add(matte());
    }

    NodeId caster = add(matte(), at({0, 0, 1}, 0.2F));
    NodeId sun = scene.add_light({}, Transform::look_at({1, 1, 3}, Vec3(0)));
};

TEST_F(Passes, WithNoEffectThereIsOneStraightIntoTheOutput) {
    scene.set_environment(environment_of([](Vec3) { return kWhite; }));
    add(translucent(kRed, 0.5F), at({0, 0, 2}));
    settings = {4, ToneMap::Neutral, 1, Background::Environment};
    draw();
    ASSERT_EQ(pass_names(), Names{"main"});
    const Traffic bytes = passes()[0].bytes;
    EXPECT_EQ(bytes.load + bytes.sampled, 0U);
    EXPECT_EQ(bytes.store, uint64_t{kSide} * kSide * 4);

    scene.set_position(camera, {0.1F, 0, kEyeZ});
    const uint64_t before = engine.device().queue().counters().passes;
    ASSERT_TRUE(*display.draw(scene));
    EXPECT_EQ(engine.device().queue().counters().passes - before, 1U);
}

TEST_F(Passes, TheReferencePipelineIsFourThatLoadNothingAndStoreNoDepthButTheShadowMap) {
    settings.shadows = settings.motion_blur = true;
    draw();
    scene.set_position(caster, {0.1F, 0, 1});
    draw();
    EXPECT_EQ(pass_names(), (Names{"shadow map", "velocity", "main", "motion blur"}));
    for (const HardwarePass& pass : passes()) {
        EXPECT_EQ(pass.bytes.load, 0U) << pass.name;
        EXPECT_NE(display.explain().find(pass.name), std::string::npos);
        for (const AttachmentUse& use : pass.attachments) {
            if (use.slot != AttachmentUse::kDepthStencil && pass.samples == 1) continue;
            EXPECT_EQ(use.store, pass.name == "shadow map") << pass.name;
        }
    }
}

TEST_F(Passes, TheShadowMapIsKeptUntilACasterOrALightMoves) {
    settings.shadows = true;
    draw();
    scene.set_position(camera, {0.3F, 0, kEyeZ});
    scene.set_light(sun, {Light::Type::Directional, kRed});
    draw();
    EXPECT_EQ(pass_names(), Names{"main"});
    EXPECT_EQ(max_difference(picture, reference()), 0);
    scene.set_position(caster, {0.1F, 0, 1});
    draw();
    EXPECT_EQ(pass_names(), (Names{"shadow map", "main"}));
    scene.set_transform(sun, Transform::look_at({-1, 1, 3}, Vec3(0)));
    draw();
    EXPECT_EQ(pass_names(), (Names{"shadow map", "main"}));
}

TEST_F(Passes, NoChangeMeansNoFrame) {
    settings.shadows = settings.bloom = settings.motion_blur = true;
    EXPECT_TRUE(draw());
    const Image first = picture;
    EXPECT_FALSE(draw());
    EXPECT_EQ(draw_calls, 0U);
    EXPECT_TRUE(passes().empty());
    EXPECT_EQ(max_difference(picture, first), 0);
    settings.exposure = 2;
    EXPECT_TRUE(draw());
}

TEST_F(Passes, AMoveOutOfViewMeansNoFrameButOneIntoOrOutOfItDoes) {
    const NodeId passer = add(unlit(kRed), at({5, 0, 0.5F}, 0.1F));
    draw();
    for (const auto& [x, shows_it] :
         {std::pair(6, false), std::pair(0, true), std::pair(5, true), std::pair(6, false)}) {
        scene.set_position(passer, {x, 0.5F, 0.5F});
        EXPECT_EQ(draw(), shows_it) << x;
    }
}

using DrawLists = Stage;

TEST_F(DrawLists, WhatIsOutsideAnyPlaneIsNotDrawn) {
    scene.set_camera(camera, {Camera::Projection::Orthographic, 1, 1, 1, 10});
    for (const Vec3 outside : {Vec3(1.3F, 0, 0), Vec3(0, 1.3F, 0), Vec3(0, 0, 6)}) {
        for (const float side : {-1.0F, 1.0F}) add(unlit(kRed), at(outside * side, 0.2F));
    }
    add(unlit(kGreen), at({1.1F, 0, 0}, 0.2F));
    draw();
    EXPECT_EQ(draw_calls, 1U);
    EXPECT_TRUE(shows({0.95F, 0}, kGreen));
    scene.set_position(camera, {0, 1, kEyeZ});
    draw();
    EXPECT_EQ(draw_calls, 2U);
    EXPECT_TRUE(shows({0, 0.3F}, kRed));
}

TEST_F(DrawLists, OneGeometryInManyColorsIsOneDraw) {
    const auto geometry = *Geometry::create(square());
    const auto place = [](int index) { return Vec3(index % 4, index >> 2, 0) * 0.4F - 0.6F; };
    for (int i = 0; i < 16; ++i)
        scene.add_mesh(geometry, scene.add_material(unlit(Vec3(float(i) / 16))), at(place(i), 0.1F));
    draw();
    EXPECT_EQ(draw_calls, 1U);
    for (int i = 0; i < 16; ++i) EXPECT_TRUE(shows(place(i), Vec3(float(i) / 16)));
}

// Of two surfaces at one depth, the one drawn last shows: these tests read the order from that.
TEST_F(DrawLists, OpaqueSurfacesGoFrontToBack) {
    GeometryData deep = square();
    deep.positions.emplace_back(0, 0, -3);
    deep.normals.emplace_back(0, 0, 1);
    deep.uvs = {};
    add(unlit(kRed), at({-0.5F, 0, 0}, 0.25F), deep);
    add(unlit(kGreen), at({-0.5F, 0, 0}, 0.25F));
    add(unlit(kGreen), at({0.5F, 0, 0}, 0.25F));
    add(unlit(kRed), at({0.5F, 0, 0}, 0.25F), deep);
    draw();
    EXPECT_TRUE(shows({-0.5F, 0}, kRed));
    EXPECT_TRUE(shows({0.5F, 0}, kRed));
}

TEST_F(DrawLists, MaskedSurfacesFollowOpaqueOnesAndBlendedOnesComeLast) {
    Material masked = unlit(kGreen);
    masked.alpha_mode = AlphaMode::Mask;
    add(translucent(kBlue, 0.5F));
    add(masked);
    add(unlit(kRed));
    draw();
    EXPECT_TRUE(shows({0, 0}, {0, 0.5F, 0.5F}));
}

using Displays = Stage;

TEST_F(Displays, ACameraSeesTheMeshesAndLightsInItsScopes) {
    scene.set_scopes(add(matte(), at({-0.5F, 0, 0}, 0.2F)), ScopeMask::of({0}));
    scene.set_scopes(add(matte(), at({0.5F, 0, 0}, 0.2F)), ScopeMask::of({0, 31}));
    scene.set_scopes(scene.add_light({Light::Type::Directional, kRed, 9}), ScopeMask::of({0}));
    scene.set_scopes(scene.add_light({Light::Type::Directional, kGreen, 9}), ScopeMask::of({31}));
    scene.set_scopes(camera, ScopeMask::of({31}));
    draw();
    EXPECT_TRUE(shows({-0.5F, 0}, kBlack));
    EXPECT_TRUE(shows({0.5F, 0}, kGreen));
    scene.set_scopes(camera, ScopeMask::of({0}));
    draw();
    EXPECT_TRUE(shows({-0.5F, 0}, kRed));
    EXPECT_TRUE(shows({0.5F, 0}, kRed));
}

TEST_F(Displays, EachOfTwoSeesEveryChange) {
    Display other = *engine.create_display(display.size(), settings);
    const NodeId node = add(unlit(kRed));
    for (const float x : {0.0F, 0.5F, 9.0F}) {
        scene.set_position(node, {x, 0, 0});
        EXPECT_TRUE(*other.draw(scene));
        EXPECT_TRUE(draw());
        EXPECT_EQ(max_difference(picture, *other.read_pixels()), 0);
    }
}

TEST_F(Displays, AnotherSceneWithTheSameVersionsIsStillAnotherPicture) {
    for (const Vec3 color : {kRed, kGreen, kBlue}) {
        scene = Scene();
        scene.set_environment(nullptr);
        add(unlit(color));
        EXPECT_TRUE(draw());
        EXPECT_TRUE(shows({0, 0}, color));
    }
}

TEST_F(Displays, ResizingKeepsPixelsSquareAndTheHeightInView) {
    add(unlit(kRed), at(Vec3(0), 0.5F));
    settings.shadows = settings.bloom = true;
    for (const Size size : {Size{96, 32}, Size{42, 80}, Size{1, 1}, Size{64, 64}}) {
        ASSERT_TRUE(succeeded(display.resize(size)));
        EXPECT_TRUE(draw());
        ASSERT_EQ(picture.size, size);
        const auto side = size_t(std::max(size.height / 2, 1));
        EXPECT_EQ(pixels_where([](Vec4 light) { return light.r == 1; }).size(), side * side);
    }
}

TEST_F(Displays, APolledPictureIsTheOneThatWasRequested) {
    const NodeId node = add(unlit(kRed));
    draw();
    const Image requested = picture;
    ASSERT_TRUE(succeeded(display.request_pixels()));
    scene.remove(node);
    draw();  // This waits for the GPU.
    const Image polled = display.poll_pixels()->value_or(Image());
    EXPECT_EQ(polled.pixels, requested.pixels);
    EXPECT_FALSE(*display.poll_pixels());
}

TEST_F(Displays, ARemovedMeshesGeometryIsLetGo) {
    const auto geometry = make_box(Vec3(1));
    const NodeId node = scene.add_mesh(geometry, scene.add_material({}));
    draw();
    scene.remove(node);
    draw();
    EXPECT_EQ(geometry.use_count(), 1);
}

using Errors = Stage;

TEST_F(Errors, BadSettingsAreNamedAndChangeNothing) {
    const RenderSettings before = display.settings();
    const auto refuses = [&](auto field, auto value, std::string_view name) {
        RenderSettings bad;
        bad.*field = value;
        return failed_with(display.set_settings(bad), name);
    };
    EXPECT_TRUE(refuses(&RenderSettings::samples, 3, "samples"));
    EXPECT_TRUE(refuses(&RenderSettings::shadow_map_size, 0, "shadow_map_size"));
    EXPECT_TRUE(refuses(&RenderSettings::exposure, -1.0F, "exposure"));
    EXPECT_TRUE(refuses(&RenderSettings::shutter, kInfinity, "shutter"));
    EXPECT_TRUE(refuses(&RenderSettings::background_color, Vec3(std::nanf("")), "background_color"));
    EXPECT_TRUE(display.settings() == before);
}

TEST_F(Errors, ABadSizeLeavesTheDisplayAsItWas) {
    draw();
    EXPECT_FALSE(engine.create_display({0, 8}));
    EXPECT_FALSE(display.resize({8, -1}));
    EXPECT_FALSE(display.resize({engine.device().capabilities().max_texture_side + 1, 8}));
    EXPECT_FALSE(draw());
    EXPECT_EQ(picture.size, (Size{kSide, kSide}));
}

TEST_F(Errors, ThereIsNothingToReadBeforeAFrameOrAfterAResize) {
    EXPECT_TRUE(failed_with(display.read_pixels(), "no picture"));
    draw();
    ASSERT_TRUE(succeeded(display.resize({8, 8})));
    EXPECT_TRUE(failed_with(display.request_pixels(), "no picture"));
}

TEST_F(Errors, ABadCameraIsNamed) {
    scene.set_camera(camera, {Camera::Projection::Perspective, 4});
    EXPECT_TRUE(failed_with(display.draw(scene), "field of view"));
    scene.set_camera(camera, {Camera::Projection::Orthographic, 1, 0});
    EXPECT_TRUE(failed_with(display.draw(scene), "half_height"));
    scene.set_camera(camera, {Camera::Projection::Perspective, 1, 1, 5, 2});
    EXPECT_TRUE(failed_with(display.draw(scene), "planes"));
    display.set_camera(scene.add_node());
    EXPECT_TRUE(failed_with(display.draw(scene), "not a camera"));
}

TEST_F(Errors, ADisplayRecoversOnceABadImageIsGone) {
    add(unlit(kGreen));
    Material broken = unlit(kRed);
    broken.base_color_texture = texture_of({2, 2}, {1, 2, 3});
    const NodeId node = add(broken, at({0, 0, 1}));
    for (int attempt = 0; attempt < 2; ++attempt) EXPECT_TRUE(failed_with(display.draw(scene), "2x2 image"));
    scene.remove(node);
    EXPECT_TRUE(draw());
    EXPECT_TRUE(shows({0, 0}, kGreen));
}

}  // namespace
}  // namespace kachel::test
