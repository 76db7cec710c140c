#include <cmath>

#include "kachel/asset/gltf.h"
#include "stage.h"
#include "support/gltf_builder.h"

namespace kachel::test {
namespace {

using Surfaces = Stage;

TEST_F(Surfaces, ABackFaceIsCulledOrLitAsAFront) {
    scene.add_light({}, Transform::look_at({1, 1, 2}, Vec3(0)));
    Material two_sided = matte();
    two_sided.double_sided = true;
    const Quat about_face = rotation_about({0, 1, 0}, kPi);
    add(matte(), at({-0.5F, 0.5F, 0}, 0.2F));
    add(matte(), {{0.5F, 0.5F, 0}, about_face, Vec3(0.2F)});
    add(two_sided, {{-0.5F, -0.5F, 0}, about_face, Vec3(0.2F)});
    add(two_sided, {{0.5F, -0.5F, 0}, about_face, {-0.2F, 0.2F, 0.2F}});
    draw();
    const Vec3 front = light_at({-0.5F, 0.5F});
    EXPECT_GT(front.r, 0.2F);
    EXPECT_TRUE(shows({0.5F, 0.5F}, kBlack));
    EXPECT_TRUE(shows({-0.5F, -0.5F}, front));
    EXPECT_TRUE(shows({0.5F, -0.5F}, front));
}

TEST_F(Surfaces, AMirroredSphereLooksTheSame) {
    scene.add_light({}, Transform::look_at({2, 1, 2}, Vec3(0)));
    const NodeId sphere = add(matte(), {}, make_sphere(0.9F)->data());
    draw();
    const Image plain = picture;
    EXPECT_GT(light_at({0.5F, 0}).r, 0.2F);
    for (const Vec3 scale : {Vec3(-1, 1, 1), Vec3(-1, -1, 1), Vec3(-1)}) {
        scene.set_transform(sphere, {Vec3(0), {1, 0, 0, 0}, scale});
        draw();
        EXPECT_LT(mean_difference(picture, plain), 0.05);
    }
}

TEST_F(Surfaces, NormalsStayPerpendicularUnderUnevenAndTinyScales) {
    scene.add_light({Light::Type::Directional, kWhite, 3}, Transform::look_at({1, 0, 1}, Vec3(0)));
    const auto slope = [](Vec3 scale) {
        return GeometryData{Topology::Triangles,
                            {Vec3(-1, -1, 1) / scale, Vec3(1, -1, -1) / scale, Vec3(0, 1, 0) / scale}};
    };
    NodeId node = add(matte(), {}, slope(Vec3(1)));
    draw();
    const Vec3 expected = light_at({0, 0});
    EXPECT_GT(expected.r, 0.9F);
    for (const Vec3 scale : {Vec3(5, 1, 0.2F), Vec3(1e-8F), Vec3(1e6F)}) {
        scene.remove(std::exchange(node, add(matte(), {Vec3(0), {1, 0, 0, 0}, scale}, slope(scale))));
        draw();
        EXPECT_TRUE(shows({0, 0}, expected)) << scale.x;
    }
}

TEST_F(Surfaces, VertexColorsMultiplyTheBaseColor) {
    GeometryData data = square();
    data.colors = {{0, 1, 1, 1}, {0, 1, 1, 1}, Vec4(1), Vec4(1)};
    add(unlit({1, 0.5F, 0}), {}, data);
    draw();
    const Vec2 point = snapped({-0.5F, 0});
    EXPECT_TRUE(shows(point, {(point.x + 1) / 2, 0.5F, 0}));
}

TEST_F(Surfaces, PointsAndLinesAreOnePixelWideAndUnlitWithoutNormals) {
    const Vec2 dot = center_of(10, 20);
    const float y = center_of(0, 50).y;
    add(matte(kRed), {}, {Topology::Points, {Vec3(dot, 0)}});
    add(matte(kGreen), {}, {Topology::Lines, {{-2, y, 0}, {2, y, 0}}});
    draw();
    EXPECT_EQ(pixels_where([](Vec4 light) { return light.r == 1; }), std::vector{dot});
    EXPECT_EQ(pixels_where([](Vec4 light) { return light.g == 1; }).size(), size_t{kSide});
    EXPECT_TRUE(shows({0, y}, kGreen));
}

TEST_F(Surfaces, MorphTargetsMovePositionsAndNormals) {
    scene.add_light({Light::Type::Directional, kWhite, 2}, Transform::look_at({1, 0, 0}, Vec3(0)));
    GeometryData data = square();
    data.normals.assign(4, {1, 0, 1});
    add(matte(), at({0, -0.5F, 0}, 0.1F), data);
    data = square();
    data.morph_targets = {{std::vector(4, Vec3(10, 0, 0))}, {{}, std::vector(4, Vec3(2, 0, 0))}};
    const NodeId morphing = add(matte(), at({0, 0.5F, 0}, 0.1F), data);
    scene.set_morph_weights(morphing, std::array{-0.6F, 0.5F});
    draw();
    EXPECT_GT(light_at({0, -0.5F}).r, 0.3F);
    EXPECT_TRUE(shows({-0.6F, 0.5F}, light_at({0, -0.5F})));
    EXPECT_TRUE(shows({0, 0.5F}, kBlack));
}

class Cameras : public Stage {
protected:
    size_t covered() {
        draw();
        return pixels_where([](Vec4 light) { return light.r == 1; }).size();
    }

    NodeId subject = add(unlit(kRed), at(Vec3(0), 0.5F));
};

TEST_F(Cameras, OnlyInPerspectiveDoesDistanceShrink) {
    EXPECT_EQ(covered(), 32U * 32);
    scene.set_position(subject, {0, 0, -1000});
    EXPECT_EQ(covered(), 32U * 32);
    scene.set_camera(camera, {Camera::Projection::Perspective, kPi / 2});
    scene.set_position(subject, {0, 0, kEyeZ - 2});
    EXPECT_EQ(covered(), 16U * 16);
    scene.set_position(subject, {0, 0, kEyeZ - 4});
    EXPECT_EQ(covered(), 8U * 8);
}

TEST_F(Cameras, GivenPlanesClip) {
    scene.set_camera(camera, {Camera::Projection::Orthographic, 1, 2, 4, 6});
    EXPECT_EQ(covered(), 16U * 16);
    for (const float z : {-1.1F, 1.1F}) {
        scene.set_position(subject, {0, 0, z});
        EXPECT_EQ(covered(), 0U);
    }
}

TEST_F(Cameras, TheDisplayTakesItsOwnThenTheOldestThenFramesTheScene) {
    const NodeId away = scene.add_camera({}, at({0, 0, -kEyeZ}));
    EXPECT_EQ(covered(), 32U * 32);
    display.set_camera(away);
    EXPECT_EQ(covered(), 0U);
    display.set_camera({});
    scene.remove(camera);
    scene.remove(away);
    scene.set_position(subject, Vec3(300));
    EXPECT_GT(covered(), 32U * 32);
}

class Textures : public Stage {
protected:
    /// Red and green above, blue and white below.
    static Material quartered() {
        Material material = unlit(kWhite);
        material.base_color_texture =
            texture_of({2, 2}, {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255});
        return material;
    }
    void expect_quarters(const Material& material, std::array<Vec3, 4> colors, GeometryData geometry = square()) {
        const NodeId node = add(material, {}, std::move(geometry));
        draw();
        for (int i = 0; i < 4; ++i) EXPECT_TRUE(shows({i % 2 ? 0.5F : -0.5F, i < 2 ? 0.5F : -0.5F}, colors[i]));
        scene.remove(node);
    }
    Vec3 light_of(const Material& material) {
        const NodeId node = add(material);
        draw();
        scene.remove(node);
        return light_at({0, 0});
    }
};

TEST_F(Textures, TheFirstRowIsAtTheTop) {
    expect_quarters(quartered(), {kRed, kGreen, kBlue, kWhite});
}

TEST_F(Textures, EachSetOfCoordinatesCanBeUsedAndAMissingOneIsZero) {
    for (int set = 1; set < kMaxUvSets; ++set) {
        Material material = quartered();
        material.base_color_texture.uv_set = set;
        GeometryData data = square();
        for (int other = 1; other <= set; ++other) data.uvs[other] = data.uvs[0];
        for (Vec2& uv : data.uvs[set]) uv = 1.0F - uv;
        expect_quarters(material, {kWhite, kBlue, kGreen, kRed}, data);
        expect_quarters(material, {kRed, kRed, kRed, kRed});
    }
}

TEST_F(Textures, CoordinatesAreScaledThenRotatedThenOffset) {
    // (u, v) becomes (0.5 + v / 2, 1 - u).
    Material material = quartered();
    material.base_color_texture.scale = {1, 0.5F};
    material.base_color_texture.rotation = kPi / 2;
    material.base_color_texture.offset = {0.5F, 1};
    expect_quarters(material, {kWhite, kGreen, kWhite, kGreen});
}

TEST_F(Textures, EachAxisWrapsItsOwnWay) {
    Material material = quartered();
    MaterialTexture& texture = material.base_color_texture;
    texture.offset = {1, 1};
    expect_quarters(material, {kRed, kGreen, kBlue, kWhite});
    texture.sampling.wrap_u = Wrap::Mirror;
    expect_quarters(material, {kGreen, kRed, kWhite, kBlue});
    texture.sampling.wrap_v = Wrap::Clamp;
    expect_quarters(material, {kWhite, kBlue, kWhite, kBlue});
}

TEST_F(Textures, ColorsAreSrgbAndMultiplyTheirFactors) {
    const MaterialTexture grey = texture_of({1, 1}, {128, 128, 128, 255});
    const Vec3 factor(1, 0.5F, 0.25F);
    Material base = unlit(factor);
    base.base_color_texture = grey;
    Material emissive = glowing(factor);
    emissive.emissive_texture = grey;
    for (const Material& material : {base, emissive}) {
        light_of(material);
        EXPECT_TRUE(shows({0, 0}, factor * srgb_to_linear(128.0F / 255)));
    }
}

TEST_F(Textures, MipLevelsAreAveragedInLinearLight) {
    Material material = unlit(kWhite);
    material.base_color_texture = texture_of({2, 1}, {0, 0, 0, 255, 255, 255, 255, 255});
    material.base_color_texture.sampling = {};
    material.base_color_texture.scale = Vec2(1000);
    light_of(material);
    EXPECT_TRUE(shows({0, 0}, Vec3(0.5F)));
}

TEST_F(Textures, MetalnessAndRoughnessAreLinearInBlueAndGreen) {
    scene.add_light({});
    const Vec3 expected = light_of({{1, 0.5F, 0.2F, 1}, 0.2F, 0.6F});
    Material textured{{1, 0.5F, 0.2F, 1}, 0.5F, 1};
    textured.metallic_roughness_texture = texture_of({1, 1}, {0, 153, 102, 255});
    light_of(textured);
    EXPECT_TRUE(shows({0, 0}, expected));
}

TEST_F(Textures, OcclusionDimsOnlyTheEnvironment) {
    scene.add_light({});
    const Vec3 direct = light_of(matte());
    scene.set_environment(environment_of([](Vec3) { return Vec3(0.5F); }));
    Material material = matte();
    material.occlusion_texture = texture_of({1, 1}, {51, 255, 255, 255});
    material.occlusion_strength = 0.5F;
    light_of(material);
    EXPECT_TRUE(shows({0, 0}, direct + 0.5F * 0.6F));
}

TEST_F(Textures, ANormalMapTiltsAsVertexNormalsDoWithAndWithoutTangents) {
    scene.add_light({Light::Type::Directional, kWhite, 2}, Transform::look_at({1, 2, 2}, Vec3(0)));
    Material plain = matte();
    plain.double_sided = true;
    Material mapped = plain;
    mapped.normal_texture = texture_of({1, 1}, {204, 178, 230, 255});
    mapped.normal_scale = 0.5F;
    GeometryData tilted = square();
    tilted.normals.assign(4, (Vec3(204, 178, 230) / 127.5F - 1.0F) * Vec3(0.5F, 0.5F, 1));
    const GeometryData with_tangents = (*Geometry::create(square(), 0))->data();

    for (const Transform& transform :
         {Transform(), Transform{Vec3(0), rotation_about({1, 1, 3}, 2)}, Transform{Vec3(0), {1, 0, 0, 0}, {-1, 1, 1}},
          Transform{Vec3(0), rotation_about({0, 1, 0}, kPi)}}) {
        NodeId node = add(plain, transform, tilted);
        draw();
        const Vec3 expected = light_at({0, 0});
        EXPECT_GT(expected.r, 0.05F);
        for (const GeometryData& data : {square(), with_tangents}) {
            scene.remove(std::exchange(node, add(mapped, transform, data)));
            draw();
            EXPECT_TRUE(shows({0, 0}, expected)) << data.tangents.size() << " tangents";
        }
        scene.remove(node);
    }
}

/// Each file hides the same triangle behind another of glTF's rarer forms.
class GltfForms : public Stage {
protected:
    void expect_triangle(const std::string& attributes, std::string_view more_of_node = "") {
        file.add("materials", R"({"extensions":{"KHR_materials_unlit":{}}})");
        file.set(R"("extensionsUsed":["KHR_materials_unlit","KHR_mesh_quantization"])");
        const int node = file.draw(R"({"material":0,)" + attributes + "}", more_of_node);
        std::string roots = "0";
        for (int root = 1; root <= node; ++root) roots += "," + std::to_string(root);
        file.add("scenes", R"({"nodes":[)" + roots + "]}");

        const NodeId plain = add(unlit(kWhite), {}, {Topology::Triangles, {{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}});
        draw();
        const Image expected = picture;
        ASSERT_TRUE(shows({0, 0}, kWhite));
        scene.remove(plain);
        const Result<Model> model = parse_gltf(as_bytes(file.glb()));
        ASSERT_TRUE(succeeded(model));
        scene.add_model(*model);
        draw();
        EXPECT_EQ(max_difference(picture, expected), 0);
    }
    std::string sparse(const std::vector<uint8_t>& indices, const std::vector<float>& values) {
        const int index_view = file.view(raw_bytes(indices));
        return fmt::format(
            R"(,"sparse":{{"count":{},"indices":{{"bufferView":{},"componentType":5121}},"values":{{"bufferView":{}}}}})",
            indices.size(), index_view, file.view(raw_bytes(values)));
    }

    GltfBuilder file;
};

TEST_F(GltfForms, ASparseAccessor) {
    file.accessor("VEC3", {-1, -1, 0, 9, 9, 9, 0, 1, 0}, sparse({1}, {1, -1, 0}));
    expect_triangle(R"("attributes":{"POSITION":0})");
}

TEST_F(GltfForms, AccessorsWithNoBufferView) {
    const std::string zeros = R"({"componentType":5126,"type":"VEC3","count":3)";
    file.add("accessors", zeros + sparse({0, 1, 2}, {-1, -1, 0, 1, -1, 0, 0, 1, 0}) + "}");
    file.add("accessors", zeros + "}");
    expect_triangle(R"("attributes":{"POSITION":0},"targets":[{"POSITION":1}])", R"(,"weights":[1])");
}

TEST_F(GltfForms, NormalisedShortPositions) {
    file.view(raw_bytes<int16_t>({-32768, -32767, 0, 0, 32767, -32768, 0, 0, 0, 32767, 0, 0}), R"(,"byteStride":8)");
    file.add("accessors", R"({"bufferView":0,"componentType":5122,"normalized":true,"type":"VEC3","count":3})");
    expect_triangle(R"("attributes":{"POSITION":0})");
}

TEST_F(GltfForms, TwoSetsOfJointWeights) {
    // Five joints carry the triangle by (-1, -1); either set alone would take it elsewhere.
    file.accessor("VEC3", {0, 0, 0, 2, 0, 0, 1, 2, 0});
    file.accessor<uint8_t>("VEC4", {0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3});
    file.accessor("VEC4", std::vector(12, 0.1F));
    file.accessor<uint8_t>("VEC4", {4, 0, 0, 0, 4, 0, 0, 0, 4, 0, 0, 0});
    file.accessor("VEC4", {0.6F, 0, 0, 0, 0.6F, 0, 0, 0, 0.6F, 0, 0, 0});
    for (const char* place : {"1,-1", "-2,1", "3,-2", "0,-2", "-2,-1"})
        file.add("nodes", fmt::format(R"({{"translation":[{},0]}})", place));
    file.add("skins", R"({"joints":[0,1,2,3,4]})");
    expect_triangle(R"("attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2,"JOINTS_1":3,"WEIGHTS_1":4})",
                    R"(,"skin":0)");
}

}  // namespace
}  // namespace kachel::test
