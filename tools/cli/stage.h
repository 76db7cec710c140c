#pragma once

#include <functional>
#include <optional>

#include "kachel/scene/scene.h"
#include "options.h"

namespace kachel::cli {

/// A scene, with what the command line needs to show it.
struct Stage {
    struct Viewpoint {
        NodeId node;
        Camera camera;
    };

    Scene scene;
    std::optional<Viewpoint> viewpoint;
    std::optional<Vec3> focus;  ///< What the viewpoint looks at, if that is known.
    bool has_light = false;
    bool shadows = false;
    bool bloom = false;
    RenderSettings settings;  ///< The options', with the two above where the options are silent.
    /// Poses the scene. Empty if nothing in it moves.
    std::function<void(Scene&, float seconds)> pose;
};

/// Loads the file or builds the demo, lights it, and poses it for the first frame.
Result<Stage> make_stage(const Options& options);
/// Poses the scene as the options have it, `seconds` after the first frame.
void pose(Stage& stage, const Options& options, double seconds);

}  // namespace kachel::cli
