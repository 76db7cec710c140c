// bench-wide JOB INPUT: the CPU time of one of the jobs that the comparison leaves out, through the public API.
// INPUT is a count, or a glTF file for `load`. bench/wide runs each job on a small and a large one.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <functional>
#include <map>
#include <string>

#include <kachel/kachel.h>

namespace {

using namespace kachel;

constexpr size_t kFewestRounds = 21;
constexpr double kShortestRunMilliseconds = 500;
constexpr int kWarmRounds = 3;
constexpr int kSteps = 60;  ///< Of a motion, which then starts again.
constexpr Size kSmallOutput{64, 64};
constexpr int kBystanders = 1000;

/// `job` gets how far a motion has come, from 0 to 1.
double median_milliseconds(const std::function<void(float phase)>& job) {
    std::vector<double> times;
    double total = 0;
    for (int round = 0; times.size() < kFewestRounds || total < kShortestRunMilliseconds; ++round) {
        const std::clock_t start = std::clock();
        job(float(round % kSteps) / kSteps);
        if (round >= kWarmRounds) total += times.emplace_back(1e3 * double(std::clock() - start) / CLOCKS_PER_SEC);
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

/// As seeds in a sunflower, so that more of them widen the disc and leave its middle as it is.
Vec3 place_of(int index) {
    const float angle = 2.39996F * float(index);
    return std::sqrt(float(index)) * Vec3(std::cos(angle), 0, std::sin(angle));
}

/// Balls on a disc that grows with their number, under a sun. The camera sees the middle.
struct Field {
    explicit Field(int balls) {
        const std::shared_ptr<const Geometry> ball = make_sphere(0.5F, 12, 6);
        const MaterialId paint = scene.add_material({{0.8F, 0.3F, 0.2F, 1}, 0, 0.4F});
        for (int i = 0; i < balls; ++i) nodes.push_back(scene.add_mesh(ball, paint, {place_of(i)}));
        scene.add_light({}, Transform::look_at({1, 3, 2}, Vec3(0)));
        scene.add_camera({Camera::Projection::Perspective, radians(45), 1, 0.1F, 50},
                         Transform::look_at({0, 15, 15}, Vec3(0)));
    }

    Scene scene;
    std::vector<NodeId> nodes;
};

Display make_display(Size size = kSmallOutput, const RenderSettings& settings = {}) {
    return Engine::create().value().create_display(size, settings).value();
}

/// A chain of bending joints with one skinned ball on them all, or a rigid ball on each.
Model make_chain(uint32_t joints, bool skinned) {
    const auto times = std::make_shared<const std::vector<float>>(std::vector<float>{0, 1});
    const auto turns = std::make_shared<const std::vector<float>>(std::vector<float>{0, 0, 0, 1, 0, 0, 0.28F, 0.96F});
    Model model;
    Model::Skin skin;
    Animation bend{"bend", 1, {}};
    for (uint32_t joint = 0; joint < joints; ++joint) {
        Model::Node& node = model.nodes.emplace_back();
        node.transform.position.y = 0.1F;
        if (joint > 0) node.parent = joint - 1;
        if (joint == 0 || !skinned) node.mesh = 0;
        skin.joints.push_back(joint);
        skin.inverse_bind_matrices.emplace_back(1.0F);
        bend.channels.push_back(
            {joint, AnimationChannel::Property::Rotation, AnimationChannel::Interpolation::Linear, 4, times, turns});
    }
    GeometryData ball = make_sphere(0.2F, 12, 6)->data();
    if (skinned) {
        for (size_t vertex = 0; vertex < ball.positions.size(); ++vertex)
            ball.joint_sets[0].push_back({{uint16_t(vertex % joints)}, {1, 0, 0, 0}});
        model.skins.push_back(std::move(skin));
        model.nodes[0].skin = 0;
    }
    model.meshes.push_back({{{Geometry::create(std::move(ball)).value(), 0}}});
    model.materials.emplace_back();
    model.animations.push_back(std::make_shared<const Animation>(std::move(bend)));
    return model;
}

double play(const Model& model, int copies) {
    Field field(0);
    std::vector<ModelInstance> instances(copies);
    for (int i = 0; i < copies; ++i) instances[i] = field.scene.add_model(model, {0.2F * place_of(i)});
    Display display = make_display();
    return median_milliseconds([&](float phase) {
        for (const ModelInstance& instance : instances) animate(field.scene, instance, *instance.animations[0], phase);
        display.draw(field.scene).value();
    });
}

double move_lights(int count) {
    Field field(kBystanders);
    std::vector<NodeId> lights(count);
    for (NodeId& light : lights) light = field.scene.add_light({Light::Type::Point, Vec3(1), 1, 4});
    Display display = make_display();
    return median_milliseconds([&](float phase) {
        for (int i = 0; i < count; ++i) field.scene.set_position(lights[i], place_of(i) + Vec3(0, 1, phase));
        display.draw(field.scene).value();
    });
}

double move_one(int balls, int display_count, const RenderSettings& settings) {
    Field field(balls);
    Engine engine = Engine::create().value();
    std::vector<Display> displays;
    while (int(displays.size()) < display_count)
        displays.push_back(engine.create_display(kSmallOutput, settings).value());
    return median_milliseconds([&](float phase) {
        field.scene.set_position(field.nodes[0], {phase, 0, 0});
        for (Display& display : displays) display.draw(field.scene).value();
    });
}

RenderSettings with(bool RenderSettings::*effect) {
    RenderSettings settings;
    settings.*effect = true;
    return settings;
}

Display drawn_display(int height) {
    Field field(kBystanders);
    Display display = make_display({height * 16 / 9, height});
    display.draw(field.scene).value();
    return display;
}

double read_back(int height) {
    Display display = drawn_display(height);
    return median_milliseconds([&](float) { display.read_pixels().value(); });
}

double encode(int height) {
    const Image picture = drawn_display(height).read_pixels().value();
    return median_milliseconds([&](float) { encode_png(picture).value(); });
}

}  // namespace

int main(int argc, char** argv) {
    const std::string job = argc == 3 ? argv[1] : "";
    const std::string input = argc == 3 ? argv[2] : "";
    const int count = std::atoi(input.c_str());
    const std::map<std::string, std::function<double()>> jobs = {
        {"load", [&] { return median_milliseconds([&](float) { load_gltf(input).value(); }); }},
        {"animate", [&] { return play(make_chain(10, false), count); }},
        {"skin", [&] { return play(make_chain(50, true), count); }},
        {"lights", [&] { return move_lights(count); }},
        {"displays", [&] { return move_one(kBystanders, count, {}); }},
        {"shadows", [&] { return move_one(count, 1, with(&RenderSettings::shadows)); }},
        {"blur", [&] { return move_one(count, 1, with(&RenderSettings::motion_blur)); }},
        {"read", [&] { return read_back(count); }},
        {"png", [&] { return encode(count); }},
    };
    if (jobs.count(job) == 0 || (job != "load" && count < 1)) {
        std::fputs("usage: bench-wide load FILE | animate|skin|lights|displays|shadows|blur|read|png COUNT\n", stderr);
        return 2;
    }
    std::printf("%.3f\n", jobs.at(job)());
}
