#pragma once

#include "camera_rig.h"

namespace kachel::cli {

/// What the user has asked for so far.
struct Input {
    enum class Arrow { Left, Right, Up, Down };

    Orbit orbit;
    bool paused = false;
    bool hidden = false;
    bool quits = false;

    /// Keys that mean nothing are ignored.
    void press(char key);
    void press(Arrow arrow);
    /// The scene follows the pointer. `distance` is in heights of the picture, with y downwards.
    void drag_to_turn(Vec2 distance);
    void drag_to_pan(Vec2 distance);
    void zoom_in(float steps);
};

}  // namespace kachel::cli
