#include "stage.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace kachel::test {
namespace {

DeviceOptions logging_to(std::vector<std::string>& warnings) {
    DeviceOptions options;
    options.log = [&warnings](LogLevel level, std::string_view message) {
        if (level != LogLevel::Debug) warnings.emplace_back(message);
    };
    return options;
}

Vec3 levels_of(Vec3 light) {
    light = glm::clamp(light, 0.0F, 1.0F);
    return Vec3(linear_to_srgb(light.r), linear_to_srgb(light.g), linear_to_srgb(light.b)) * 255.0F;
}

}  // namespace

GeometryData square() {
    GeometryData data{Topology::Triangles, {{-1, 1, 0}, {-1, -1, 0}, {1, -1, 0}, {1, 1, 0}}};
    data.normals.assign(4, {0, 0, 1});
    data.uvs[0] = {{0, 0}, {0, 1}, {1, 1}, {1, 0}};
    data.indices = {0, 1, 2, 0, 2, 3};
    return data;
}

Transform at(Vec3 position, float scale) {
    return {position, {1, 0, 0, 0}, Vec3(scale)};
}

Material unlit(Vec3 color) {
    Material material{Vec4(color, 1)};
    material.unlit = true;
    return material;
}

Material translucent(Vec3 color, float alpha) {
    Material material = unlit(color);
    material.base_color.a = alpha;
    material.alpha_mode = AlphaMode::Blend;
    return material;
}

Material glowing(Vec3 emissive) {
    return {Vec4(kBlack, 1), 0, 1, emissive};
}

Material matte(Vec3 color) {
    return {Vec4(color, 1), 0, 1};
}

MaterialTexture texture_of(Size size, std::vector<uint8_t> pixels) {
    return {std::make_shared<Image>(Image{size, std::move(pixels)}),
            {Filter::Nearest, Filter::Nearest, MipFilter::None}};
}

std::shared_ptr<const Environment> environment_of(const std::function<Vec3(Vec3)>& radiance) {
    Panorama panorama{{64, 32}};
    for (int row = 0; row < panorama.size.height; ++row) {
        for (int column = 0; column < panorama.size.width; ++column) {
            const float down = (float(row) + 0.5F) / float(panorama.size.height) * kPi;
            const float around = ((float(column) + 0.5F) / float(panorama.size.width) - 0.5F) * 2 * kPi;
            panorama.pixels.push_back(
                radiance({std::sin(down) * std::cos(around), std::cos(down), std::sin(down) * std::sin(around)}));
        }
    }
    return *make_environment(panorama);
}

Model skinned_square(const Material& material) {
    GeometryData data = square();
    data.joint_sets[0].assign(4, {{0}, {1, 0, 0, 0}});
    Model model;
    model.materials = {material};
    model.meshes = {{{{*Geometry::create(std::move(data))}}}};
    model.skins = {{{1}, {Mat4(1)}}};
    model.nodes.resize(2);
    model.nodes[0].mesh = model.nodes[0].skin = 0;
    return model;
}

Stage::Stage()
    : engine(*Engine::create(logging_to(warnings))),
      settings{1, ToneMap::None, 1, Background::Color, kBlack},
      display(*engine.create_display({kSide, kSide})),
      camera(scene.add_camera({Camera::Projection::Orthographic}, at({0, 0, kEyeZ}))) {
    settings.shadow_map_size = 128;
    scene.set_environment(nullptr);
}

void Stage::TearDown() {
    const char* folder = std::getenv("KACHEL_TEST_PICTURES");
    if (!folder || picture.size.empty()) return;
    std::string name = testing::UnitTest::GetInstance()->current_test_info()->name();
    std::replace(name.begin(), name.end(), '/', '-');
    EXPECT_TRUE(succeeded(save_png(picture, std::string(folder) + "/" + name + ".png")));
}

NodeId Stage::add(const Material& material, const Transform& transform, GeometryData geometry) {
    return scene.add_mesh(*Geometry::create(std::move(geometry)), scene.add_material(material), transform);
}

bool Stage::draw() {
    display.set_settings(settings).value();
    const uint64_t before = engine.device().queue().counters().draws;
    const bool drew = *display.draw(scene);
    draw_calls = engine.device().queue().counters().draws - before;
    picture = *display.read_pixels();
    return drew;
}

Image Stage::reference() {
    DeviceOptions options = logging_to(warnings);
    options.optimizations = Optimizations::none();
    Display fresh = *Engine::create(options)->create_display(display.size(), settings);
    EXPECT_TRUE(*fresh.draw(scene));
    return *fresh.read_pixels();
}

std::vector<HardwarePass> Stage::passes() const {
    return display.traffic(*find_gpu_profile("panfrost")).passes;
}

std::vector<std::string> Stage::pass_names() const {
    std::vector<std::string> names;
    for (const HardwarePass& pass : passes()) names.push_back(pass.name);
    return names;
}

bool Stage::repaired_shadows() const {
    const std::vector<HardwarePass> all = passes();
    return !all.empty() && all[0].name == "shadow map" && all[0].area < all[0].size.area();
}

Vec2 Stage::center_of(int column, int row) const {
    const Size size = display.size();
    return Vec2(2 * column + 1 - size.width, size.height - 2 * row - 1) / float(size.height);
}

std::pair<int, int> Stage::pixel_of(Vec2 point) const {
    const Vec2 size(display.size().width, display.size().height);
    return {int((size.x + point.x * size.y) / 2), int((1 - point.y) * size.y / 2)};
}

Vec2 Stage::snapped(Vec2 point) const {
    const auto [column, row] = pixel_of(point);
    return center_of(column, row);
}

Vec4 Stage::light_at(Vec2 point) const {
    const auto [column, row] = pixel_of(point);
    const uint8_t* pixel = &picture.pixels.at((size_t(row) * picture.size.width + column) * 4);
    const Vec4 encoded = Vec4(pixel[0], pixel[1], pixel[2], pixel[3]) / 255.0F;
    return {srgb_to_linear(encoded.r), srgb_to_linear(encoded.g), srgb_to_linear(encoded.b), encoded.a};
}

testing::AssertionResult Stage::shows(Vec2 point, Vec3 color, float levels) const {
    const Vec3 found = glm::round(levels_of(light_at(point)));
    const Vec3 wanted = glm::round(levels_of(color));
    const Vec3 error = glm::abs(found - wanted);
    if (std::max({error.r, error.g, error.b}) <= levels) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "(" << point.x << ", " << point.y << ") is " << found.r << " " << found.g
                                       << " " << found.b << ", not " << wanted.r << " " << wanted.g << " " << wanted.b;
}

std::vector<Vec2> Stage::pixels_where(const std::function<bool(Vec4)>& wanted) const {
    std::vector<Vec2> points;
    for (int row = 0; row < picture.size.height; ++row) {
        for (int column = 0; column < picture.size.width; ++column) {
            if (wanted(light_at(center_of(column, row)))) points.push_back(center_of(column, row));
        }
    }
    return points;
}

}  // namespace kachel::test
