// The scenes that every engine draws, and the command line that chooses one:
//
//   PROGRAM A noaa|msaa|bloom camera|one|idle   a floor and 25 spheres under a sun that casts shadows, 1920x1080
//   PROGRAM B nodes|inst|varied camera|all      many small objects, 64x64
//   PROGRAM C FILE                              a model, as far as the first frame, 1920x1080
//
// `nodes` has 20 meshes and 50 materials, and `inst` is the same instanced by hand. `varied` has 2,000 meshes and 200
// textured materials. bench/README.md lists the environment variables.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace peers {

struct Float2 {
    float x, y;
};
struct Float3 {
    float x, y, z;
};

struct Mesh {
    std::vector<Float3> positions;
    std::vector<Float3> normals;
    std::vector<Float2> uvs;  // empty if no material of the mesh has a texture
    std::vector<std::uint16_t> indices;
    Float3 half_extent;  // of the bounds, which are centred on the origin
};

constexpr int kTextureSize = 32;

struct Material {
    Float3 color;
    float roughness;
    float metalness;
    std::vector<std::uint8_t> texture;  // sRGB RGBA8 of kTextureSize squared, or empty
};

struct Object {
    int mesh;
    int material;
    bool casts_shadow;
};

struct Workload {
    char scene;
    std::string variant;  // for C, the file
    std::string motion;

    int width, height;
    int samples;
    float z_near, z_far;
    Float3 light_direction;
    std::vector<Mesh> meshes;
    std::vector<Material> materials;
    std::vector<Object> objects;

    Float3 eye(int frame) const;
    Float3 target(int frame) const;

    /// Inline, because it is part of what a frame of B costs.
    Float3 position(int object, int frame) const {
        if (scene == 'A') return position_in_a(object, frame);
        const int column = object % 25 - 12, row = object / 25 % 20 - 10, layer = object / 500 - 10;
        return {float(column) * 1.5F + 0.01F * float((frame + object) & 31), float(row) * 1.5F, float(layer) * 1.5F};
    }

private:
    Float3 position_in_a(int object, int frame) const;
};

constexpr float kFieldOfViewDegrees = 45;
constexpr int kShadowMapSize = 1024;
/// The sphere of A that the motion `one` lifts.
constexpr int kMovingObject = 2;

/// Prints the usage if the arguments name no workload.
std::optional<Workload> parse_workload(int argc, char** argv);

int setting(const char* name, int fallback);

}  // namespace peers
