// bench-frame MOTION [OBJECTS [FRAMES]]: the CPU cost of a frame of many small objects, through the plain scene API.
// 20 meshes and 50 materials, one light, a 64x64 output. bench/instructions counts its instructions.

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <string>

#include <kachel/kachel.h>

namespace {

using namespace kachel;

constexpr int kMeshes = 20;
constexpr int kMaterials = 50;
constexpr int kWarmFrames = 5;

Vec3 position_of(int object, int frame) {
    const Vec3 cell(object % 25 - 12, object / 25 % 20 - 10, object / 500 % 20 - 10);
    return cell * 1.5F + Vec3(0.01F * float((frame + object) & 31), 0, 0);
}

std::vector<NodeId> populate(Scene& scene, int objects) {
    std::vector<std::shared_ptr<const Geometry>> meshes(kMeshes);
    for (int k = 0; k < kMeshes; ++k) meshes[k] = make_sphere(0.5F, 3 + k % 5, 2 + k / 5);
    std::vector<MaterialId> materials(kMaterials);
    for (int k = 0; k < kMaterials; ++k) {
        const auto m = float(k);
        materials[k] = scene.add_material(
            {{0.2F + 0.016F * m, 0.9F - 0.013F * m, 0.2F + 0.1F * float(k % 7), 1}, 0, 0.2F + 0.015F * m});
    }
    std::vector<NodeId> nodes(objects);
    for (int i = 0; i < objects; ++i)
        nodes[i] = scene.add_mesh(meshes[i % kMeshes], materials[i / kMeshes % kMaterials], {position_of(i, 0)});
    scene.add_light({}, Transform::look_at({1, 2, 3}, Vec3(0)));
    scene.set_environment(nullptr);
    return nodes;
}

}  // namespace

int main(int argc, char** argv) {
    const std::string motion = argc > 1 ? argv[1] : "";
    const int objects = argc > 2 ? std::atoi(argv[2]) : 10'000;
    const int frames = argc > 3 ? std::atoi(argv[3]) : 100;
    const std::string motions[] = {"none", "camera", "orbit", "inside", "one", "all", "turn"};
    if (std::count(std::begin(motions), std::end(motions), motion) == 0 || objects < 1 || frames < 1) {
        std::fputs("usage: bench-frame none|camera|orbit|inside|one|all|turn [OBJECTS [FRAMES]]\n", stderr);
        return 2;
    }

    Scene scene;
    const std::vector<NodeId> nodes = populate(scene, objects);
    const NodeId camera = scene.add_camera({}, {{0, 0, 90}});
    Display display = Engine::create().value().create_display({64, 64}, {1}).value();

    std::clock_t start = 0;
    for (int frame = 0; frame < kWarmFrames + frames; ++frame) {
        if (frame == kWarmFrames) start = std::clock();
        const Quat turned = rotation_about({0, 1, 0}, radians(float(frame)));
        if (motion == "camera") scene.set_position(camera, {0.02F * float(frame & 63), 0, 90});
        if (motion == "orbit") scene.set_transform(camera, {turned * Vec3(0, 0, 90), turned});
        if (motion == "inside") scene.set_transform(camera, {{0, 0.7F, 0}, turned});
        if (motion == "one") scene.set_position(nodes[0], position_of(0, frame));
        if (motion == "all") {
            for (int i = 0; i < objects; ++i) scene.set_position(nodes[i], position_of(i, frame));
        }
        if (motion == "turn") {
            for (int i = 0; i < objects; ++i) scene.set_transform(nodes[i], {position_of(i, frame), turned});
        }
        display.draw(scene).value();
    }
    std::printf("%s: %d objects, %.3f ms of CPU a frame\n", motion.c_str(), objects,
                1e3 * double(std::clock() - start) / CLOCKS_PER_SEC / frames);
}
