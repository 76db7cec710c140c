// bench-frame MOTION [OBJECTS [FRAMES]]: the CPU cost of a frame of many small objects, through the plain scene API.
// 20 meshes and 50 materials, one light, a 64x64 output. bench/instructions counts its instructions.

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <string>
#include <utility>

#include <kachel/kachel.h>

namespace {

using namespace kachel;

constexpr int kMeshes = 20;
constexpr int kMaterials = 50;
constexpr int kWarmFrames = 5;

/// Blocks of 10,000 stand in a row, so that a larger scene has no more in view. Their objects are interleaved.
class Places {
public:
    explicit Places(int objects) : cells_(objects) {
        const int blocks = (objects + 9'999) / 10'000;
        for (int object = 0; object < objects; ++object) {
            const int i = object / blocks;
            cells_[object] = Vec3(i % 25 - 12, i / 25 % 20 - 10 + 400 * (object % blocks), i / 500 - 10) * 1.5F;
        }
    }

    Vec3 of(int object, int frame) const { return cells_[object] + Vec3(0.01F * float((frame + object) & 31), 0, 0); }

private:
    std::vector<Vec3> cells_;
};

std::vector<NodeId> populate(Scene& scene, const Places& places, int objects) {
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
        nodes[i] = scene.add_mesh(meshes[i % kMeshes], materials[i / kMeshes % kMaterials], {places.of(i, 0)});
    scene.add_light({}, Transform::look_at({1, 2, 3}, Vec3(0)));
    scene.set_environment(nullptr);
    return nodes;
}

}  // namespace

int main(int argc, char** argv) {
    const std::string motion = argc > 1 ? argv[1] : "";
    const int objects = argc > 2 ? std::atoi(argv[2]) : 10'000;
    const int frames = argc > 3 ? std::atoi(argv[3]) : 100;
    const std::string motions[] = {"none", "camera", "orbit", "inside", "one", "paint", "swap", "all", "turn"};
    if (std::count(std::begin(motions), std::end(motions), motion) == 0 || objects < 1 || frames < 1) {
        std::fputs("usage: bench-frame none|camera|orbit|inside|one|paint|swap|all|turn [OBJECTS [FRAMES]]\n", stderr);
        return 2;
    }

    Scene scene;
    const Places places(objects);
    const std::vector<NodeId> nodes = populate(scene, places, objects);
    const std::shared_ptr<const Geometry> ball = make_sphere(0.5F, 4, 3);
    const MaterialId paint = scene.add_material({});
    NodeId guest = scene.add_mesh(ball, paint);
    const NodeId camera = scene.add_camera({Camera::Projection::Perspective, radians(45), 1, 0.1F, 200}, {{0, 0, 90}});
    Display display = Engine::create().value().create_display({64, 64}, {1}).value();

    std::clock_t start = 0;
    for (int frame = 0; frame < kWarmFrames + frames; ++frame) {
        if (frame == kWarmFrames) start = std::clock();
        const Quat turned = rotation_about({0, 1, 0}, radians(float(frame)));
        if (motion == "camera") scene.set_position(camera, {0.02F * float(frame & 63), 0, 90});
        if (motion == "orbit") scene.set_transform(camera, {turned * Vec3(0, 0, 90), turned});
        if (motion == "inside") scene.set_transform(camera, {{0, 0.7F, 0}, turned});
        if (motion == "one") scene.set_position(nodes[0], places.of(0, frame));
        if (motion == "paint") scene.set_material(paint, {{0.03F * float(frame & 31), 0, 0, 1}});
        if (motion == "swap") scene.remove(std::exchange(guest, scene.add_mesh(ball, paint, {places.of(0, frame)})));
        if (motion == "all") {
            for (int i = 0; i < objects; ++i) scene.set_position(nodes[i], places.of(i, frame));
        }
        if (motion == "turn") {
            for (int i = 0; i < objects; ++i) scene.set_transform(nodes[i], {places.of(i, frame), turned});
        }
        display.draw(scene).value();
    }
    std::printf("%s: %d objects, %.3f ms of CPU a frame\n", motion.c_str(), objects,
                1e3 * double(std::clock() - start) / CLOCKS_PER_SEC / frames);
}
