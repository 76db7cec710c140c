#include "asset/gltf/accessor.h"
#include "samples.h"

namespace kachel::test {
namespace {

using Points = std::vector<Vec3>;

template <class T>
Vec3 read_point(const std::vector<T>& components, bool normalized) {
    GltfBuilder file;
    file.accessor<T>("VEC3", components, normalized ? R"(,"normalized":true)" : "");
    file.draw(R"({"mode":0,"attributes":{"POSITION":0}})");
    file.set(R"("extensionsRequired":["KHR_mesh_quantization"])");
    return load_geometry(file).positions.at(0);
}

TEST(GltfAccessors, ConvertEveryComponentType) {
    EXPECT_EQ(read_point<int8_t>({-128, -127, 127}, true), Vec3(-1, -1, 1));
    EXPECT_EQ(read_point<uint8_t>({0, 51, 255}, true), Vec3(0, 0.2F, 1));
    EXPECT_EQ(read_point<int16_t>({-32768, 0, 32767}, true), Vec3(-1, 0, 1));
    EXPECT_EQ(read_point<uint16_t>({0, 13107, 65535}, true), Vec3(0, 0.2F, 1));
    EXPECT_EQ(read_point<int8_t>({-128, 0, 127}, false), Vec3(-128, 0, 127));
    EXPECT_EQ(read_point<int16_t>({-300, 0, 300}, false), Vec3(-300, 0, 300));
    EXPECT_EQ(read_point<uint32_t>({1, 2, 70000}, false), Vec3(1, 2, 70000));
}

TEST(GltfAccessors, FollowStridesAndMisalignedOffsets) {
    GltfBuilder file;
    file.view("x" + raw_bytes<float>({1, 2, 3, 0.1F, 0.2F, 4, 5, 6, 0.3F, 0.4F}), R"(,"byteStride":20)");
    file.add("accessors", R"({"bufferView":0,"byteOffset":1,"componentType":5126,"type":"VEC3","count":2})");
    file.add("accessors", R"({"bufferView":0,"byteOffset":13,"componentType":5126,"type":"VEC2","count":2})");
    file.draw(R"({"mode":1,"attributes":{"POSITION":0,"TEXCOORD_0":1}})");
    const GeometryData data = load_geometry(file);
    EXPECT_EQ(data.positions, (Points{{1, 2, 3}, {4, 5, 6}}));
    EXPECT_EQ(data.uvs[0][1], Vec2(0.3F, 0.4F));
}

TEST(GltfAccessors, SkipThePaddingOfMatrices) {
    const std::vector<unsigned char> bytes{1, 2, 3, 99, 4, 5, 6, 99, 7, 8, 9, 99};
    const gltf::Accessor accessor{0, {gltf::Component::Uint8, 3, 3}, 1, bytes.data(), 12};
    std::vector<float> values(9);
    accessor.read_floats({}, values.data(), 36);
    EXPECT_EQ(accessor.format.bytes(), 12);
    EXPECT_EQ(values, (std::vector<float>{1, 2, 3, 4, 5, 6, 7, 8, 9}));
}

TEST(GltfAccessors, SparseValuesReplaceTheBase) {
    GltfBuilder file;
    file.view(raw_bytes<uint16_t>({1}));
    file.view(raw_bytes<float>({7, 8, 9}));
    file.accessor("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0},
                  R"(,"sparse":{"count":1,"indices":{"bufferView":0,"componentType":5123},"values":{"bufferView":1}})");
    file.accessor<uint8_t>("SCALAR", {2, 1});
    file.draw(R"({"attributes":{"POSITION":0}},{"mode":0,"indices":1,"attributes":{"POSITION":0}})");
    const auto primitives = load(file).meshes[0].primitives;
    EXPECT_EQ(primitives[0].geometry->data().positions, (Points{{0, 0, 0}, {7, 8, 9}, {0, 1, 0}}));
    EXPECT_EQ(primitives[1].geometry->data().positions, (Points{{7, 8, 9}, {0, 1, 0}}));
}

TEST(GltfAccessors, WithNoBufferViewHoldZeros) {
    GltfBuilder file;
    file.add("accessors", R"({"componentType":5126,"type":"VEC3","count":3})");
    file.draw(R"({"attributes":{"POSITION":0}})");
    EXPECT_EQ(load_geometry(file).positions, Points(3, Vec3(0)));
    EXPECT_EQ(load_geometry(every_feature()).morph_targets[0].positions, (Points{{0, 0, 1}, {0, 0, 0}, {0, 0, 2}}));
}

TEST(GltfMeshes, EveryModeBecomesAList) {
    const struct {
        Topology topology;
        Indices indices;
    } expected[] = {
        {Topology::Points, {3, 2, 1, 0}},
        {Topology::Lines, {3, 2, 1, 0}},
        {Topology::Lines, {3, 2, 2, 1, 1, 0, 0, 3}},
        {Topology::Lines, {3, 2, 2, 1, 1, 0}},
        {Topology::Triangles, {3, 2, 1}},
        {Topology::Triangles, {3, 2, 1, 2, 0, 1}},
        {Topology::Triangles, {2, 1, 3, 1, 0, 3}},
    };
    for (int mode = 0; mode < 7; ++mode) {
        GltfBuilder file;
        file.accessor("VEC3", std::vector<float>(12, 1));
        file.accessor<uint32_t>("SCALAR", {3, 2, 1, 0});
        file.draw(fmt::format(R"({{"mode":{},"indices":1,"attributes":{{"POSITION":0,"NORMAL":0}}}})", mode));
        const GeometryData data = load_geometry(file);
        EXPECT_EQ(data.topology, expected[mode].topology) << mode;
        EXPECT_EQ(data.indices, expected[mode].indices) << mode;
    }
}

TEST(GltfMeshes, ALoopNeedsNoIndices) {
    GltfBuilder file;
    file.triangle();
    file.draw(R"({"mode":2,"attributes":{"POSITION":0}})");
    EXPECT_EQ(load_geometry(file).indices, (Indices{0, 1, 1, 2, 2, 0}));
}

TEST(GltfMeshes, ColoursWithoutAlphaAreOpaque) {
    GltfBuilder file;
    file.accessor("VEC3", {0, 0, 0});
    file.accessor<uint8_t>("VEC3", {255, 51, 0});
    file.accessor<uint16_t>("VEC4", {0, 0, 65535, 13107}, R"(,"normalized":true)");
    file.draw(
        R"({"mode":0,"attributes":{"POSITION":0,"COLOR_0":1}},{"mode":0,"attributes":{"POSITION":0,"COLOR_0":2}})");
    const auto primitives = load(file).meshes[0].primitives;
    EXPECT_EQ(primitives[0].geometry->data().colors[0], Vec4(1, 0.2F, 0, 1));
    EXPECT_EQ(primitives[1].geometry->data().colors[0], Vec4(0, 0, 1, 0.2F));
}

TEST(GltfMeshes, EqualPrimitivesShareGeometry) {
    GltfBuilder file = one_triangle();
    file.add("materials", "{}");
    file.draw(R"({"attributes":{"POSITION":0},"material":0},{"mode":0,"attributes":{"POSITION":0}})");
    const Model model = load(file);
    EXPECT_EQ(model.meshes[0].primitives[0].geometry, model.meshes[1].primitives[0].geometry);
    EXPECT_NE(model.meshes[0].primitives[0].geometry, model.meshes[1].primitives[1].geometry);
}

TEST(GltfMeshes, APrimitiveKeepsOnlyItsPartOfASharedAccessor) {
    GltfBuilder file;
    file.accessor("VEC3", {0, 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0, 4, 0, 0});
    file.accessor<uint8_t>("SCALAR", {4, 1, 1, 3});
    file.draw(R"({"mode":1,"indices":1,"attributes":{"POSITION":0}})");
    const GeometryData data = load_geometry(file);
    EXPECT_EQ(data.positions, (Points{{1, 0, 0}, {3, 0, 0}, {4, 0, 0}}));
    EXPECT_EQ(data.indices, (Indices{2, 0, 0, 1}));
}

TEST(GltfMeshes, PrimitivesThatDrawNothingAreLeftOut) {
    GltfBuilder file;
    file.triangle();
    file.accessor<uint8_t>("SCALAR", {0, 1});
    file.draw(R"({"attributes":{"NORMAL":0}},{"attributes":{"POSITION":0}})");
    file.draw(R"({"indices":1,"attributes":{"POSITION":0}})");
    const Model model = load(file);
    EXPECT_EQ(model.meshes.at(0).primitives.size(), 1);
    EXPECT_FALSE(model.nodes[1].mesh);
    ASSERT_EQ(model.warnings.size(), 2);
    EXPECT_EQ(model.warnings[0], "meshes[0].primitives[0]: has no POSITION, and is left out");
}

TEST(GltfMeshes, MorphWeightsComeFromTheNodeThenTheMesh) {
    GltfBuilder file;
    file.triangle();
    const std::string primitive = R"({"attributes":{"POSITION":0},"targets":[{"POSITION":0},{"COLOR_0":0}]})";
    file.draw(primitive + R"(,{"attributes":{"POSITION":0}})");
    file.add("meshes", R"({"weights":[0.25,0.5],"primitives":[)" + primitive + "]}");
    file.add("nodes", R"({"mesh":1})");
    file.add("nodes", R"({"mesh":1,"weights":[1,-1]})");
    const Model model = load(file);
    EXPECT_EQ(model.nodes[0].morph_weights, (std::vector<float>{0, 0}));
    EXPECT_EQ(model.nodes[1].morph_weights, (std::vector<float>{0.25F, 0.5F}));
    EXPECT_EQ(model.nodes[2].morph_weights, (std::vector<float>{1, -1}));
    EXPECT_EQ(model.meshes[0].primitives[1].geometry->data().morph_targets.size(), 2);
    EXPECT_NE(model.warnings.at(0).find("targets[1].COLOR_0"), std::string::npos);
}

/// The weight of each joint on a vertex that gives joint j the weight j + 1.
std::map<int, float> influences(int set_count) {
    GltfBuilder file;
    std::string attributes = fmt::format(R"("POSITION":{})", file.accessor("VEC3", {0, 0, 0}));
    for (int set = 0; set < set_count; ++set) {
        std::vector<uint8_t> joints;
        std::vector<uint8_t> weights;
        for (int joint = 4 * set; joint < 4 * set + 4; ++joint) {
            joints.push_back(uint8_t(joint));
            weights.push_back(uint8_t(joint + 1));
        }
        const int first = file.accessor("VEC4", joints);
        file.accessor("VEC4", weights, R"(,"normalized":true)");
        attributes += fmt::format(R"(,"JOINTS_{0}":{1},"WEIGHTS_{0}":{2})", set, first, first + 1);
    }
    file.draw(R"({"mode":0,"attributes":{)" + attributes + "}}");
    std::map<int, float> weights;
    for (const auto& set : load_geometry(file).joint_sets) {
        for (int i = 0; i < 4; ++i) weights[set.at(0).joints[i]] += set.at(0).weights[i];
    }
    return weights;
}

TEST(GltfMeshes, TwoSetsOfWeightsSumToOne) {
    auto weights = influences(2);
    for (int joint = 0; joint < 8; ++joint) EXPECT_NEAR(weights[joint], (joint + 1) / 36.0, 1e-6);
}

TEST(GltfMeshes, OfMoreWeightsTheEightLargestStay) {
    auto weights = influences(3);
    for (int joint = 0; joint < 12; ++joint) EXPECT_NEAR(weights[joint], joint < 4 ? 0 : (joint + 1) / 68.0, 1e-6);
}

}  // namespace
}  // namespace kachel::test
