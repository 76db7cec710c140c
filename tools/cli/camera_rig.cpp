#include "camera_rig.h"

#include <algorithm>

namespace kachel::cli {
namespace {

/// A node's place and direction in the world, without its scale.
Transform placement_of(const Scene& scene, NodeId node) {
    const Mat4 world = scene.world_matrix(node);
    Transform placement = Transform::look_at(Vec3(0), -Vec3(world[2]), Vec3(world[1]));
    placement.position = Vec3(world[3]);
    return placement;
}

}  // namespace

Result<CameraRig> CameraRig::create(Stage& stage, const CameraOptions& options, Size size) {
    Scene& scene = stage.scene;
    const bool uses_viewpoint = stage.viewpoint && !options.eye;
    Camera camera = uses_viewpoint ? stage.viewpoint->camera : Camera();
    if (options.fov_degrees) {
        camera.vertical_fov = radians(*options.fov_degrees);
        if (camera.projection != Camera::Projection::Perspective)
            camera = {Camera::Projection::Perspective, camera.vertical_fov};
    }

    CameraRig rig;
    rig.start_ = uses_viewpoint
                     ? placement_of(scene, stage.viewpoint->node)
                     : frame_bounds(scene.bounds(), camera.vertical_fov, float(size.width) / float(size.height));
    rig.target_ = options.target.value_or(stage.focus.value_or(scene.bounds().center()));
    if (options.eye || options.target) {
        const Vec3 eye = options.eye.value_or(rig.start_.position);
        if (eye == rig.target_)
            return Error{ErrorCode::InvalidInput, "the camera's --eye and --target are the same point"};
        rig.start_ = Transform::look_at(eye, rig.target_);
    } else if (uses_viewpoint) {
        // A file's camera has no target: take the point in front of it that is nearest to the scene's middle.
        const Vec3 forward = rig.start_.rotation * Vec3(0, 0, -1);
        rig.target_ =
            rig.start_.position + forward * std::max(glm::dot(rig.target_ - rig.start_.position, forward), 0.0F);
        rig.follows_ = stage.viewpoint->node;
    }
    rig.node_ = scene.add_camera(camera, rig.start_);
    return rig;
}

void CameraRig::place(Scene& scene, float turn) const {
    if (follows_) scene.commit();
    Transform placement = follows_ ? placement_of(scene, follows_) : start_;
    if (turn != 0) {
        const Quat rotation = rotation_about({0, 1, 0}, turn);
        placement = {target_ + rotation * (placement.position - target_), rotation * placement.rotation};
    }
    scene.set_transform(node_, placement);
}

}  // namespace kachel::cli
