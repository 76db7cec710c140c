#include "workloads.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

namespace peers {
namespace {

constexpr float kPi = 3.14159265F;
constexpr int kSpheres = 25;

Mesh sphere(int segments, int rings, float radius, bool textured) {
    Mesh mesh{{}, {}, {}, {}, {radius, radius, radius}};
    for (int ring = 0; ring <= rings; ++ring) {
        for (int segment = 0; segment <= segments; ++segment) {
            const Float2 uv{float(segment) / float(segments), float(ring) / float(rings)};
            const float polar = kPi * uv.y, azimuth = 2 * kPi * uv.x;
            const Float3 n{std::sin(polar) * std::cos(azimuth), std::cos(polar), std::sin(polar) * std::sin(azimuth)};
            mesh.positions.push_back({n.x * radius, n.y * radius, n.z * radius});
            mesh.normals.push_back(n);
            if (textured) mesh.uvs.push_back(uv);
        }
    }
    for (int ring = 0; ring < rings; ++ring) {
        for (int segment = 0; segment < segments; ++segment) {
            const int a = ring * (segments + 1) + segment, b = a + segments + 1;
            for (const int index : {a, a + 1, b, a + 1, b + 1, b}) mesh.indices.push_back(std::uint16_t(index));
        }
    }
    return mesh;
}

Mesh floor(float half) {
    return {{{-half, 0, -half}, {half, 0, -half}, {half, 0, half}, {-half, 0, half}},
            std::vector<Float3>(4, {0, 1, 0}),
            {},
            {0, 2, 1, 0, 3, 2},
            {half, 0.01F, half}};
}

/// `index` is below 50.
Material painted(int index, float metalness) {
    const auto m = float(index);
    return {{0.2F + 0.016F * m, 0.9F - 0.013F * m, 0.2F + 0.1F * float(index % 7)}, 0.2F + 0.015F * m, metalness, {}};
}

std::vector<std::uint8_t> chequers(int seed) {
    std::vector<std::uint8_t> texels;
    for (int y = 0; y < kTextureSize; ++y) {
        for (int x = 0; x < kTextureSize; ++x) {
            const int level = (x / 4 + y / 4) % 2 == 0 ? 255 : seed;
            for (const int channel : {level, 255 - x, level, 255}) texels.push_back(std::uint8_t(channel));
        }
    }
    return texels;
}

void add_spheres_on_floor(Workload& workload) {
    workload.meshes = {sphere(32, 16, 0.5F, false), floor(8)};
    for (int i = 0; i < kSpheres; ++i) {
        workload.materials.push_back(painted(2 * i, 0.5F * float(i % 2)));
        workload.objects.push_back({0, i, true});
    }
    workload.materials.push_back({{0.63F, 0.63F, 0.63F}, 0.8F, 0, {}});
    workload.objects.push_back({1, kSpheres, false});
}

void add_crowd(Workload& workload) {
    const bool varied = workload.variant == "varied";
    const int meshes = varied ? 2000 : 20, materials = varied ? 200 : 50;
    for (int k = 0; k < meshes; ++k) {
        // Twenty shapes of 12 to 70 triangles, and each further twenty a little smaller.
        const int generation = k / 20;
        workload.meshes.push_back(sphere(3 + k % 5, 2 + k / 5 % 4, 0.5F - 0.001F * float(generation), varied));
    }
    for (int m = 0; m < materials; ++m) {
        workload.materials.push_back(painted(m % 50, 0));
        if (varied) workload.materials.back().texture = chequers(m);
    }
    // Each pair of a mesh and a material is as rare as it can be: in `varied`, no two objects share one.
    for (int i = 0, count = setting("N", 10'000); i < count; ++i)
        workload.objects.push_back({i % meshes, ((varied ? i : 0) + i / meshes) % materials, false});
}

bool is_one_of(const std::string& word, std::initializer_list<const char*> words) {
    return std::find(words.begin(), words.end(), word) != words.end();
}

}  // namespace

Float3 Workload::eye(int frame) const {
    const int step = motion == "camera" ? frame : 0;
    if (scene == 'A') return {0.02F * float(step), 5, 9};
    return scene == 'B' ? Float3{0.02F * float(step & 63), 0, 90} : Float3{0, 0, 5};
}

Float3 Workload::target(int frame) const {
    return {eye(frame).x, 0, 0};
}

Float3 Workload::position_in_a(int object, int frame) const {
    if (object == kSpheres) return {0, 0, 0};
    const int column = object % 5 - 2, row = object / 5 - 2;
    return {float(column) * 1.6F, 0.5F + (object == kMovingObject ? 0.01F * float(frame) : 0), float(row) * 1.6F};
}

std::optional<Workload> parse_workload(int argc, char** argv) {
    const auto argument = [&](int index) { return std::string(index < argc ? argv[index] : ""); };
    const std::string scene = argument(1);
    Workload workload{scene[0], argument(2), argument(3), 1920, 1080, 1, 0.1F, 30, {0.47F, -0.57F, -0.67F}, {}, {}, {}};
    if (scene == "A" && is_one_of(workload.variant, {"noaa", "msaa", "bloom"}) &&
        is_one_of(workload.motion, {"camera", "one", "idle"})) {
        workload.samples = workload.variant == "noaa" ? 1 : 4;
        workload.light_direction = {0.33F, -0.82F, -0.47F};
        add_spheres_on_floor(workload);
    } else if (scene == "B" && is_one_of(workload.variant, {"nodes", "inst", "varied"}) &&
               is_one_of(workload.motion, {"camera", "all"})) {
        workload.width = workload.height = 64;
        workload.z_near = 1;
        workload.z_far = 200;
        add_crowd(workload);
    } else if (scene != "C" || argc != 3) {
        std::fprintf(stderr, "usage: %s A noaa|msaa|bloom camera|one|idle | B nodes|inst|varied camera|all | C FILE\n",
                     argv[0]);
        return std::nullopt;
    }
    return workload;
}

int setting(const char* name, int fallback) {
    const char* text = std::getenv(name);
    return text ? std::atoi(text) : fallback;
}

}  // namespace peers
