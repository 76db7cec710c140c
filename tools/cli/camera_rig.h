#pragma once

#include "stage.h"

namespace kachel::cli {

/// The camera that the options ask for: the file's own or one that frames the scene, with any overrides, turning about
/// its target.
class CameraRig {
public:
    /// The stage's scene must have been committed.
    static Result<CameraRig> create(Stage& stage, const CameraOptions& options, Size size);

    NodeId node() const { return node_; }
    /// `turn` is about the vertical through the target.
    void place(Scene& scene, float turn) const;

private:
    NodeId node_;
    NodeId follows_;  ///< The file's camera, which may be animated, if nothing overrides its place.
    Transform start_;
    Vec3 target_{0};
};

}  // namespace kachel::cli
