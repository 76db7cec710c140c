#pragma once

#include <kachel/kachel.h>

namespace kachel::test {

/// A textured, lit and shadowed scene with no symmetry, so that a flipped picture is a different one.
class StillLife {
public:
    StillLife();

    /// Each step moves the ball far enough that an older picture cannot pass for the new one.
    void set_step(int step);
    Scene& scene() { return scene_; }
    static RenderSettings settings();

private:
    Scene scene_;
    NodeId ball_;
};

}  // namespace kachel::test
