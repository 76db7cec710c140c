#pragma once

#include "stage.h"

namespace kachel::cli {

/// How far the user has moved the camera about its target.
struct Orbit {
    float turn = 0;  ///< About the vertical.
    float rise = 0;
    float zoom = 1;
    Vec2 pan{0};  ///< Right and up, in heights of the picture at a zoom of 1.
};

/// The camera that the options ask for: the file's own or one that frames the scene, with any overrides, turning about
/// its target.
class CameraRig {
public:
    static Result<CameraRig> create(Stage& stage, const CameraOptions& options, Size size);

    NodeId node() const { return node_; }
    /// `seconds` is how long it has been spinning.
    void place(Scene& scene, double seconds, const Orbit& orbit = {}) const;
    /// Limits the rise, so that the picture never turns over.
    Orbit short_of_the_poles(Orbit orbit) const;

private:
    NodeId node_;
    NodeId follows_;  ///< The file's camera, which may be animated, if nothing overrides its place.
    Camera camera_;
    Transform start_;
    Vec3 target_{0};
    float spin_degrees_ = 0;
};

}  // namespace kachel::cli
