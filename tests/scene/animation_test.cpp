#include "scene_support.h"

namespace kachel::test {
namespace {

using Interpolation = AnimationChannel::Interpolation;
using Property = AnimationChannel::Property;

Animation keys(Property property, Interpolation interpolation, std::vector<float> times, std::vector<float> values) {
    const auto width = uint32_t(values.size() / times.size() / (interpolation == Interpolation::CubicSpline ? 3 : 1));
    return {"",
            times.back(),
            {{0, property, interpolation, width, std::make_shared<std::vector<float>>(times),
              std::make_shared<std::vector<float>>(std::move(values))}}};
}

GeometryData triangle() {
    return {Topology::Triangles, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}};
}

/// One target moves all of it along x, and the other its last corner along y.
GeometryData morphing_triangle() {
    GeometryData data = triangle();
    data.morph_targets = {{std::vector(3, Vec3(2, 0, 0))}, {{Vec3(0), Vec3(0), {0, 4, 0}}}};
    return data;
}

GeometryData with_joints(GeometryData data, std::array<uint16_t, 3> joint_of_corner) {
    for (const uint16_t joint : joint_of_corner) data.joint_sets[0].push_back({{joint}, {1, 0, 0, 0}});
    return data;
}

/// Node 0 has the mesh. Nodes 1 and 2 are its joints, and rest at the origin and at (0, 1, 0).
Model model_of(GeometryData data) {
    Model model;
    model.materials.resize(1);
    model.meshes = {{{{*Geometry::create(std::move(data))}}}};
    model.skins = {{{1, 2}, {Mat4(1), at(0, -1, 0).matrix()}}};
    model.nodes.resize(3);
    model.nodes[0].mesh = model.nodes[0].skin = 0;
    model.nodes[2].transform = at(0, 1, 0);
    return model;
}

class Animating : public SceneTest {
protected:
    Transform pose(const Animation& animation, float seconds) {
        animate(scene, model, animation, seconds);
        return scene.transform(model.nodes[0]);
    }
    float turn_about_z(const Animation& animation, float seconds) {
        const Vec4 x_axis = pose(animation, seconds).matrix()[0];
        EXPECT_NEAR(glm::length(x_axis), 1, 1e-5F);
        return std::atan2(x_axis.y, x_axis.x);
    }

    ModelInstance model = scene.add_model(model_of(morphing_triangle()));
};

TEST_F(Animating, AStepHoldsUntilTheNextKey) {
    const Animation step = keys(Property::Position, Interpolation::Step, {1, 2, 4}, {1, 0, 0, 2, 0, 0, 3, 0, 0});
    for (const Vec2 expected : {Vec2(0, 1), Vec2(1.99F, 1), Vec2(2, 2), Vec2(3.99F, 2), Vec2(4, 3), Vec2(9, 3)})
        EXPECT_EQ(pose(step, expected.x).position.x, expected.y) << expected.x;
}

TEST_F(Animating, LinearKeysAreMixedAndHeldAtBothEnds) {
    const Animation line = keys(Property::Scale, Interpolation::Linear, {1, 5}, {1, 2, 3, 5, 2, -1});
    EXPECT_TRUE(is_near(pose(line, 2).scale, {2, 2, 2}));
    EXPECT_TRUE(is_near(pose(line, -1).scale, {1, 2, 3}));
    EXPECT_TRUE(is_near(pose(line, 6).scale, {5, 2, -1}));
}

TEST_F(Animating, TwoKeysAtOneTimeAreAJump) {
    const Animation jump = keys(Property::Position, Interpolation::Linear, {0, 1, 1}, {0, 0, 0, 2, 0, 0, 9, 0, 0});
    EXPECT_EQ(pose(jump, 0.5F).position.x, 1);
    EXPECT_EQ(pose(jump, 1).position.x, 9);
}

TEST_F(Animating, ASplinesTangentsAreScaledByTheSpan) {
    // A quarter of the way, the Hermite weights are 54/64 and 10/64 for the values, 9/64 and -3/64 for the tangents.
    const Animation spline = keys(Property::Position, Interpolation::CubicSpline, {1, 3},
                                  {99, 99, 99, 64, 0, 0, 0, 32, 0, 0, 0, 32, 128, 0, 0, 99, 99, 99});
    EXPECT_TRUE(is_near(pose(spline, 1.5F).position, {74, 9, -3}));
    EXPECT_TRUE(is_near(pose(spline, 0).position, {64, 0, 0}));
    EXPECT_TRUE(is_near(pose(spline, 4).position, {128, 0, 0}));
}

TEST_F(Animating, RotationsTakeTheShortWayAtAnEvenPace) {
    for (const float root : {std::sqrt(0.5F), -std::sqrt(0.5F)}) {
        const Animation turn = keys(Property::Rotation, Interpolation::Linear, {0, 1}, {0, 0, 0, 1, 0, 0, root, root});
        EXPECT_NEAR(turn_about_z(turn, 0.25F), kPi / 8, 1e-5F);
    }
}

TEST_F(Animating, ASplineOfRotationsIsNormalised) {
    const Animation turn = keys(Property::Rotation, Interpolation::CubicSpline, {0, 1},
                                {0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0});
    EXPECT_NEAR(turn_about_z(turn, 0.5F), kPi / 2, 1e-5F);
}

TEST_F(Animating, MorphWeightsMoveTheBounds) {
    animate(scene, model, keys(Property::MorphWeights, Interpolation::Linear, {0, 1}, {0, 0, -2, 1}), 0.5F);
    EXPECT_TRUE(is_near(committed_bounds(), {{-2, 0, 0}, {-1, 3, 0}}));
    scene.set_position(model.root, {0, 0, 7});
    EXPECT_TRUE(is_near(committed_bounds(), {{-2, 0, 7}, {-1, 3, 7}}));
}

TEST_F(Animating, HundredsOfWeightsAreRead) {
    GeometryData data = triangle();
    data.morph_targets.assign(300, {std::vector(3, Vec3(0, 0, 1))});
    std::vector<float> weights(300);
    weights.back() = 2;
    animate(scene, scene.add_model(model_of(data)), keys(Property::MorphWeights, Interpolation::Step, {0}, weights), 0);
    EXPECT_EQ(committed_bounds().max.z, 2);
}

TEST_F(Animating, AChannelOfARemovedNodeIsSkipped) {
    Animation both = keys(Property::Position, Interpolation::Step, {0}, {1, 2, 3});
    both.channels.push_back(both.channels[0]);
    both.channels[0].node = 1;
    scene.remove(model.nodes[1]);
    EXPECT_TRUE(is_near(pose(both, 0).position, {1, 2, 3}));
}

using Skins = SceneTest;

TEST_F(Skins, BoundsFollowTheJointsAndNotTheMeshesNode) {
    const ModelInstance model = scene.add_model(model_of(with_joints(triangle(), {0, 0, 1})));
    scene.set_position(model.nodes[0], Vec3(50));
    EXPECT_TRUE(is_near(committed_bounds(), {Vec3(0), {1, 1, 0}}));
    scene.set_position(model.nodes[2], {0, 3, 2});
    EXPECT_TRUE(is_near(committed_bounds(), {Vec3(0), {1, 3, 2}}));
    scene.set_visible(model.nodes[0], false);
    EXPECT_TRUE(committed_bounds().empty());
}

TEST_F(Skins, MorphsApplyBeforeJoints) {
    const ModelInstance model = scene.add_model(model_of(with_joints(morphing_triangle(), {0, 0, 0})));
    scene.set_morph_weights(model.nodes[0], std::array{1.0F, 0.0F});
    scene.set_transform(model.nodes[1], {Vec3(0), {1, 0, 0, 0}, Vec3(10)});
    EXPECT_TRUE(is_near(committed_bounds(), {{20, 0, 0}, {30, 10, 0}}));
}

TEST_F(Skins, ARemovedJointKeepsItsLastPlace) {
    const ModelInstance model = scene.add_model(model_of(with_joints(triangle(), {0, 0, 1})));
    scene.set_position(model.nodes[2], {0, 3, 0});
    scene.commit();
    scene.remove(model.nodes[2]);
    scene.add_node(at(9, 9, 9));
    scene.set_position(model.nodes[1], {-1, 0, 0});
    EXPECT_TRUE(is_near(committed_bounds(), {{-1, 0, 0}, {0, 3, 0}}));
}

TEST_F(Skins, OnlyAJointThatMovesTheMeshCanMirrorIt) {
    const ModelInstance model = scene.add_model(model_of(with_joints(triangle(), {1, 1, 1})));
    const Transform mirror{Vec3(0), {1, 0, 0, 0}, {-1, 1, 1}};
    scene.set_transform(model.nodes[1], mirror);
    scene.commit();
    EXPECT_FALSE(state.items[0].mirrored);
    scene.set_transform(model.nodes[2], mirror);
    scene.commit();
    EXPECT_TRUE(state.items[0].mirrored);
}

using Models = SceneTest;

TEST_F(Models, AMatrixKeepsItsShear) {
    Model model = model_of(triangle());
    model.nodes[0].matrix = Mat4(Vec4(1, 0, 0, 0), Vec4(3, 1, 0, 0), Vec4(0, 0, 1, 0), Vec4(0, 0, 0, 1));
    scene.add_model(model);
    EXPECT_TRUE(is_near(committed_bounds(), {Vec3(0), {4, 1, 0}}));
}

TEST_F(Models, InstancesArePosedAndRemovedApart) {
    const Model model = model_of(with_joints(triangle(), {0, 0, 1}));
    const ModelInstance first = scene.add_model(model);
    const ModelInstance second = scene.add_model(model, at(10, 0, 0));
    scene.set_position(second.nodes[2], {0, 5, 0});
    scene.commit();
    EXPECT_TRUE(is_near(state.boxes.get(0), {Vec3(0), {1, 1, 0}}));
    scene.remove(first.root);
    EXPECT_TRUE(is_near(committed_bounds(), {{10, 0, 0}, {11, 5, 0}}));
    EXPECT_EQ(state.poses.size(), 6U);
    EXPECT_EQ(state.poses[state.items[1].pose].w, 10);
}

}  // namespace
}  // namespace kachel::test
