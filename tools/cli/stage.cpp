#include "stage.h"

#include <algorithm>
#include <cmath>
#include <future>
#include <set>

#include <fmt/core.h>

#include "demos.h"
#include "kachel/asset/gltf.h"
#include "terminal.h"

namespace kachel::cli {
namespace {

using Animations = std::vector<std::shared_ptr<const Animation>>;

/// Dim enough that a sun, and so its shadows, still show on white.
constexpr float kStudioIntensity = 0.6F;

/// Files hold either alternatives (walk, run) or one animation for each moving part. This suits both.
Animations compatible_animations(const Animations& all) {
    Animations chosen;
    std::set<uint32_t> moved;
    for (const auto& animation : all) {
        const auto& channels = animation->channels;
        if (std::any_of(channels.begin(), channels.end(),
                        [&](const auto& channel) { return moved.count(channel.node) > 0; }))
            continue;
        for (const AnimationChannel& channel : channels) moved.insert(channel.node);
        chosen.push_back(animation);
    }
    return chosen;
}

Result<Animations> named_animation(const Animations& all, const std::string& name) {
    std::string known;
    for (size_t index = 0; index < all.size(); ++index) {
        if (all[index]->name == name) return Animations{all[index]};
        known += fmt::format("{} {} '{}'", index > 0 ? "," : "", index, all[index]->name);
    }
    for (size_t index = 0; index < all.size(); ++index) {
        if (std::to_string(index) == name) return Animations{all[index]};
    }
    return Error{ErrorCode::InvalidInput,
                 fmt::format("--animation: there is no '{}'; the file has{}", name, all.empty() ? " none" : known)};
}

Result<Stage> load_stage(const Options& options) {
    KACHEL_ASSIGN(const Model model, load_gltf(options.scene, {options.root}));
    for (const std::string& warning : model.warnings) complain("warning", warning);
    Stage stage;
    ModelInstance instance = stage.scene.add_model(model);
    stage.scene.commit();
    if (stage.scene.bounds().empty())
        return Error{ErrorCode::InvalidInput, options.scene + ": scene: it has no mesh to draw"};
    if (!std::isfinite(glm::length(stage.scene.bounds().half_size()))) {
        return Error{ErrorCode::InvalidInput,
                     options.scene + ": nodes: their transforms put the scene beyond the range of a float"};
    }

    stage.has_light = std::any_of(model.nodes.begin(), model.nodes.end(),
                                  [](const Model::Node& node) { return node.light.has_value(); });
    if (!instance.cameras.empty()) stage.viewpoint = {instance.cameras[0], *model.nodes[model.camera_nodes[0]].camera};
    KACHEL_ASSIGN(Animations animations, options.animation ? named_animation(model.animations, *options.animation)
                                                           : compatible_animations(model.animations));
    if (animations.empty()) return stage;
    stage.pose = [instance = std::move(instance), animations = std::move(animations), loops = options.play](
                     Scene& scene, float seconds) {
        for (const auto& animation : animations) {
            const bool wraps = loops && seconds > animation->duration && animation->duration > 0;
            animate(scene, instance, *animation, wraps ? std::fmod(seconds, animation->duration) : seconds);
        }
    };
    return stage;
}

Result<std::shared_ptr<const Environment>> environment_named(const std::optional<std::string>& name) {
    if (!name) return studio_environment();
    if (*name == "none") return nullptr;
    return load_environment(*name);
}

}  // namespace

Result<Stage> make_stage(const Options& options) {
    auto pending = std::async(environment_named, options.environment);
    KACHEL_ASSIGN(Stage stage, options.is_demo ? make_demo(options.scene) : load_stage(options));
    KACHEL_ASSIGN(auto environment, pending.get());
    stage.scene.set_environment(std::move(environment), options.environment ? 1 : kStudioIntensity);
    if (!options.environment && !stage.has_light) {
        stage.scene.add_light({Light::Type::Directional, Vec3(1), 2}, Transform::look_at({-0.5F, 1, 0.6F}, Vec3(0)));
    }
    stage.settings = options.settings;
    stage.settings.shadows = options.shadows.value_or(stage.shadows);
    stage.settings.bloom = options.bloom.value_or(stage.bloom);
    if (!stage.pose && (options.play || options.time))
        complain("warning", "the scene has no animation, so --play and --time change nothing");
    pose(stage, options, 0);
    return stage;
}

void pose(Stage& stage, const Options& options, double seconds) {
    if (!stage.pose || !(options.play || options.time || options.animation)) return;
    stage.pose(stage.scene, float(options.time.value_or(0) + (options.play ? seconds : 0)));
}

}  // namespace kachel::cli
