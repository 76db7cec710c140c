#pragma once

#include <optional>
#include <string>

#include "kachel/base/rect.h"
#include "kachel/render/settings.h"
#include "kachel/tile/profile.h"

namespace kachel::cli {

struct CameraOptions {
    std::optional<Vec3> eye;
    std::optional<Vec3> target;
    std::optional<float> fov_degrees;
    float spin_degrees = 0;
};

/// What the command line asks for.
struct Options {
    enum class Command { Render, Demo, Info };

    Command command = Command::Render;
    std::string scene;  ///< A file, or a demo's name.
    std::string root;
    std::string output;
    Size size{1280, 720};
    CameraOptions camera;
    std::optional<std::string> environment;
    RenderSettings settings;
    // Empty where the command line says nothing, so that a demo can choose.
    std::optional<bool> shadows;
    std::optional<bool> bloom;

    int frames = 1;
    bool play = false;
    std::optional<float> time;
    std::optional<std::string> animation;

    std::string report;
    GpuProfile gpu = gpu_profiles()[0];
    bool explain = false;
};

/// Empty if there is nothing more to do, as after `--help`.
Result<std::optional<Options>> parse_arguments(int argc, const char* const* argv);

}  // namespace kachel::cli
