#pragma once

#include <gtest/gtest.h>

#include "kachel/asset/shapes.h"
#include "scene/state.h"

namespace kachel::test {

inline Transform at(float x, float y, float z) {
    return {{x, y, z}};
}

inline testing::AssertionResult is_near(Vec3 a, Vec3 b, float tolerance = 1e-5F) {
    if (glm::distance(a, b) <= tolerance) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "(" << a.x << ", " << a.y << ", " << a.z << ") is not (" << b.x << ", " << b.y
                                       << ", " << b.z << ")";
}

inline testing::AssertionResult is_near(const Bounds& a, const Bounds& b, float tolerance = 1e-5F) {
    if (a.empty() && b.empty()) return testing::AssertionSuccess();
    const testing::AssertionResult lower = is_near(a.min, b.min, tolerance);
    return lower ? is_near(a.max, b.max, tolerance) : lower;
}

class SceneTest : public testing::Test {
protected:
    /// It reaches 1 from its origin along each axis.
    NodeId add_cube(const Transform& transform = {}, NodeId parent = {}) {
        return scene.add_mesh(cube, plain, transform, parent);
    }
    Bounds committed_bounds() {
        scene.commit();
        return scene.bounds();
    }
    Vec3 committed_position(NodeId node) {
        scene.commit();
        return scene.world_matrix(node)[3];
    }
    static Bounds cube_at(Vec3 center) { return {center - 1.0F, center + 1.0F}; }

    Scene scene;
    const SceneState& state = *scene.state();
    std::shared_ptr<const Geometry> cube = make_box(Vec3(2));
    MaterialId plain = scene.add_material({});
};

}  // namespace kachel::test
