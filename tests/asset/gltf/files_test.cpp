#include "support/files.h"

#include <filesystem>

#include "samples.h"

namespace kachel::test {
namespace {

namespace fs = std::filesystem;

testing::AssertionResult is_triangle(const Result<Model>& model) {
    if (!model) return succeeded(model);
    const std::vector<Vec3> expected{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    return testing::AssertionResult(model->meshes.at(0).primitives.at(0).geometry->data().positions == expected);
}

class GltfFiles : public testing::Test {
protected:
    void write_buffer(std::string_view name) const { folder.write(name, file.buffer()); }
    Result<Model> load_naming(std::string_view uri, const GltfOptions& options = {}) const {
        return load_gltf(folder.write("car/car.gltf", file.gltf(uri)), options);
    }

    TempFolder folder;
    GltfBuilder file = one_triangle();
};

TEST_F(GltfFiles, LoadOnAWorkerToo) {
    EXPECT_TRUE(is_triangle(load_gltf_async(folder.write("car.glb", file.glb())).get()));
    EXPECT_TRUE(failed_with(load_gltf_async(folder / "absent.glb").get(), "absent.glb"));
}

TEST_F(GltfFiles, TheContainerIsToldByContent) {
    EXPECT_TRUE(is_triangle(load_gltf(folder.write("binary.gltf", file.glb()))));
    EXPECT_TRUE(is_triangle(load_gltf(folder.write("text.glb", file.gltf()))));
}

TEST_F(GltfFiles, OrdinaryTextLoads) {
    EXPECT_TRUE(is_triangle(parse("\xEF\xBB\xBF" + replaced(file.gltf(), "\n", "\r\n\t") + "\r\n")));
    EXPECT_TRUE(is_triangle(parse(replaced(file.gltf(), R"("count":3)", R"("count":3.0)"))));
    EXPECT_TRUE(is_triangle(parse(replaced(file.gltf(), "5126", "5.126e3"))));
    EXPECT_TRUE(is_triangle(parse(replaced(file.gltf(), R"("mesh":0)", R"("mesh":9,"mesh":0)"))));
}

TEST_F(GltfFiles, GlbMayHavePaddingAndUnknownChunks) {
    const std::string unknown = glb_chunk("XTRA", "anything");
    EXPECT_TRUE(is_triangle(parse(file.glb() + std::string(7, '\0'))));
    EXPECT_TRUE(is_triangle(parse(glb_file(file.json_chunk() + unknown + file.binary_chunk() + unknown))));
    EXPECT_TRUE(is_triangle(parse(glb_file(glb_chunk("JSON", file.gltf() + '\0')))));
}

TEST_F(GltfFiles, DataUrisInEveryForm) {
    std::string escaped;
    for (const char byte : file.buffer()) escaped += fmt::format("%{:02x}", uint8_t(byte));
    EXPECT_TRUE(is_triangle(parse(file.gltf("data:," + escaped))));
    EXPECT_TRUE(is_triangle(parse(file.gltf("DATA:;BASE64," + base64(file.buffer()).insert(10, "\\r\\n")))));
    const std::string padded = "data:;base64," + base64(file.buffer() + "x");
    EXPECT_TRUE(is_triangle(parse(file.gltf(replaced(padded, "==", "")))));
    EXPECT_TRUE(is_triangle(parse(file.gltf(replaced(padded, "==", "%3D%3D")))));
}

TEST_F(GltfFiles, OrdinaryNamesLoad) {
    const std::pair<const char*, const char*> names_and_uris[] = {
        {"a b.bin", "a%20b.bin"},      {"c d.bin", "c d.bin"},
        {"größe❤.bin", "größe❤.bin"},  {"ü.bin", "%C3%bc.bin"},
        {"100%.bin", "100%.bin"},      {"50%20.bin", "50%20.bin"},
        {"a+b#1.bin", "a+b#1.bin"},    {"data/e.bin", R"(.\\data\\e.bin)"},
        {"f.bin", "nowhere/../f.bin"}, {"g.bin", "../car/g.bin"},
        {"..h.bin", "..h.bin"},
    };
    for (const auto& [name, uri] : names_and_uris) {
        write_buffer(std::string("car/") + name);
        EXPECT_TRUE(is_triangle(load_naming(uri))) << uri;
    }
}

TEST_F(GltfFiles, ByBareNameOrThroughALink) {
    write_buffer("car/a.bin");
    fs::create_symlink(folder.write("car/car.gltf", file.gltf("a.bin")), folder / "link.gltf");
    fs::create_directory_symlink(folder / "car", folder / "garage");
    EXPECT_TRUE(is_triangle(load_gltf(folder / "link.gltf")));
    EXPECT_TRUE(is_triangle(load_gltf(folder / "garage/car.gltf")));

    const fs::path before = fs::current_path();
    fs::current_path(folder / "car");
    EXPECT_TRUE(is_triangle(load_gltf("car.gltf")));
    fs::current_path(before);
}

TEST_F(GltfFiles, LeavingTheFolderNeedsAWiderRoot) {
    write_buffer("car/inside.bin");
    write_buffer("outside.bin");
    write_buffer("carpet/a.bin");
    fs::create_symlink(folder / "outside.bin", folder / "car/link.bin");
    fs::create_directory_symlink(folder.path(), folder / "car/up");
    for (const std::string& uri :
         std::vector<std::string>{"../outside.bin", "%2e%2e%2foutside.bin", R"(..\\outside.bin)", "../carpet/a.bin",
                                  "link.bin", "nowhere/../link.bin", "up/outside.bin", folder / "outside.bin"}) {
        EXPECT_TRUE(failed_with(load_naming(uri), "name a wider root")) << uri;
        EXPECT_TRUE(is_triangle(load_naming(uri, {folder / ""}))) << uri;
    }
    EXPECT_TRUE(is_triangle(load_naming(folder / "car/inside.bin")));
    EXPECT_TRUE(failed_with(load_naming("inside.bin", {folder / "nowhere"}), "cannot use the folder"));
}

TEST_F(GltfFiles, UrisNameOnlyLocalFiles) {
    EXPECT_TRUE(failed_with(load_naming("https://example.invalid/a.bin"), "only local files"));
    EXPECT_TRUE(failed_with(load_naming("file://" + folder / "car/a.bin"), "only local files"));
    EXPECT_TRUE(failed_with(load_naming(R"(\\\\example.invalid\\a.bin)"), "only local files"));
    EXPECT_TRUE(failed_with(load_naming("C:/a.bin"), "Windows drive"));
    EXPECT_TRUE(failed_with(load_naming("a.bin%00.png"), "null character"));
    EXPECT_TRUE(failed_with(load_naming(""), "is empty"));
    EXPECT_TRUE(failed_with(load_naming("."), "not a regular file"));
}

TEST_F(GltfFiles, FromMemoryFilesNeedAFolder) {
    write_buffer("a.bin");
    const std::string text = file.gltf("a.bin");
    EXPECT_TRUE(is_triangle(parse_gltf(as_bytes(text), folder.path())));
    EXPECT_TRUE(failed_with(parse(text), "no folder"));
}

TEST_F(GltfFiles, MissingAndShortFilesAreNamed) {
    const Result<Model> missing = load_naming("gone.bin");
    ASSERT_TRUE(failed_with(missing, "car.gltf: buffers[0].uri: cannot read "));
    EXPECT_TRUE(failed_with(missing, "gone.bin"));
    EXPECT_EQ(missing.error().code, ErrorCode::Io);
    folder.write("car/short.bin", "1234");
    EXPECT_TRUE(failed_with(load_naming("short.bin"), R"(buffers[0]: "short.bin" is cut short: it has 4 bytes)"));
    EXPECT_TRUE(failed_with(load_gltf(folder / "none.gltf"), "none.gltf"));
}

}  // namespace
}  // namespace kachel::test
