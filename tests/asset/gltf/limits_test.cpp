#include "asset/gltf/limits.h"

#include "samples.h"

namespace kachel::test {
namespace {

constexpr std::string_view kOverBudget = "the model would decode to";

void add_zeros(GltfBuilder& file, size_t count) {
    file.add("accessors", fmt::format(R"({{"componentType":5126,"type":"VEC3","count":{}}})", count));
}

TEST(GltfLimits, Nesting) {
    EXPECT_TRUE(failed_with(parse(R"({"extras":)" + std::string(1'000'000, '[')), "nested deeper than the limit"));
    GltfBuilder file;
    file.set(R"("extras":)" + std::string(gltf::kMaxJsonDepth - 1, '[') + std::string(gltf::kMaxJsonDepth - 1, ']'));
    EXPECT_TRUE(succeeded(parse(file.gltf())));
}

TEST(GltfLimits, ACountAloneAllocatesNothing) {
    GltfBuilder file;
    add_zeros(file, 300'000'000);
    file.draw(R"({"attributes":{"POSITION":0}})");
    EXPECT_TRUE(failed_with(parse(file.glb()), "meshes[0].primitives[0]: with this, the model would decode to"));

    file = {};
    add_zeros(file, 300'000'000);
    file.add("accessors", R"({"componentType":5126,"type":"SCALAR","count":300000000})");
    file.add("nodes", "{}");
    file.add("animations", R"({"samplers":[{"input":1,"output":0}],
                               "channels":[{"sampler":0,"target":{"node":0,"path":"scale"}}]})");
    EXPECT_TRUE(failed_with(parse(file.glb()), kOverBudget));
}

TEST(GltfLimits, SharedAccessorsArePaidForAtEachUse) {
    GltfBuilder file;
    add_zeros(file, 300'000);
    GltfBuilder morphing = file;
    morphing.draw(R"({"attributes":{"POSITION":0},"targets":[)" + repeated(R"({"POSITION":0})", 1000) + "]}");
    EXPECT_TRUE(failed_with(parse(morphing.glb()), kOverBudget));

    for (int i = 1; i <= 1000; ++i) {
        add_zeros(file, 300'000);
        file.draw(fmt::format(R"({{"attributes":{{"POSITION":0,"NORMAL":{}}}}})", i));
    }
    EXPECT_TRUE(failed_with(parse(file.glb()), kOverBudget));
}

TEST(GltfLimits, MorphTargets) {
    GltfBuilder file;
    file.triangle();
    file.draw(R"({"attributes":{"POSITION":0},"targets":[)" + repeated("{}", gltf::kMaxMorphTargets + 1) + "]}");
    EXPECT_TRUE(failed_with(parse(file.glb()), "targets: has 4097 elements; the limit is 4096"));
}

TEST(GltfLimits, Joints) {
    const std::string joints = "[" + repeated("2", gltf::kMaxJoints + 1) + "]";
    EXPECT_TRUE(failed_with(parse(replaced(every_feature().gltf(), "[2,3]", joints)), "skins[0].joints: has 65537"));
}

TEST(GltfLimits, ImagesArePaidForByTheirHeaders) {
    // The start of a grey JPEG of 16384 x 16384, as far as its scan.
    const std::string header =
        raw_bytes<uint8_t>({0xFF, 0xD8, 0xFF, 0xC0, 0, 11, 8, 0x40, 0,  0x40, 0, 1, 1, 0x11, 0,  //
                            0xFF, 0xDA, 0,    8,    1, 1,  0, 0,    63, 0});
    GltfBuilder file;
    file.triangle();
    file.add("images", fmt::format(R"({{"bufferView":{}}})", file.view(header)));
    file.add("textures", R"({"source":0})");
    file.add("materials", R"({"emissiveTexture":{"index":0}})");
    file.draw(R"({"material":0,"attributes":{"POSITION":0}})");
    EXPECT_TRUE(failed_with(parse(file.glb()), "images[0]: with this, the model would decode to 1025 MiB"));
}

TEST(GltfLimits, NodesTimesPrimitives) {
    GltfBuilder file;
    file.triangle();
    file.draw(repeated(R"({"attributes":{"POSITION":0}})", 2000));
    file.add("nodes", repeated(R"({"mesh":0})", 2000));
    EXPECT_TRUE(failed_with(parse(file.glb()), "nodes[1000].mesh: with this, the scene draws more than the limit"));
}

TEST(GltfLimits, Warnings) {
    GltfBuilder file;
    file.set(R"("extensionsUsed":[)" + repeated(R"("ACME_x")", 1000) + "]");
    EXPECT_EQ(load(file).warnings.size(), gltf::kMaxWarnings + 1);
}

TEST(GltfLimits, AVeryDeepTreeLoads) {
    constexpr uint32_t kDepth = 100'000;
    GltfBuilder file = one_triangle();
    for (uint32_t i = 0; i < kDepth; ++i) file.add("nodes", fmt::format(R"({{"children":[{}]}})", i));
    const Model model = load(file);
    ASSERT_EQ(model.nodes.size(), kDepth + 1);
    EXPECT_EQ(model.nodes.back().parent, kDepth - 1);
    EXPECT_EQ(model.nodes.back().mesh, 0);
}

}  // namespace
}  // namespace kachel::test
