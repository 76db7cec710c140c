#include "render/lighting.h"

#include <cmath>

#include <fmt/core.h>

namespace kachel {
namespace {

using PlacedLight = SceneState::PlacedLight;

/// `BRIGHTEST` in tone_map.glsl.
constexpr float kBrightest = 10000;

PackedLight pack(const PlacedLight& placed, int shadow) {
    const Light& light = placed.light;
    const float peak = std::max({light.color.r, light.color.g, light.color.b, 1e-30F});
    PackedLight packed{Vec4(-placed.direction, 0),
                       Vec4(light.color / peak, 0),
                       {0, 0, 0, 1},
                       {float(shadow), light.intensity * peak * 2 / kPi, 0, 0}};
    if (light.type == Light::Type::Directional) return packed;
    packed.place = Vec4(placed.position, 1);
    packed.tint_range.w = 1 / (light.range * light.range);
    if (light.type == Light::Type::Spot) {
        const float outer = std::cos(light.outer_cone);
        packed.cone = Vec4(-placed.direction, -outer) / std::max(std::cos(light.inner_cone) - outer, 0.001F);
    }
    return packed;
}

/// Roughly how much a light adds to what the view sees.
float importance(const PlacedLight& placed, const View& view) {
    if (placed.light.type == Light::Type::Directional) return kInfinity;
    const Vec3 reach(placed.light.range);
    if (std::isfinite(reach.x) && !view.frustum.touches({placed.position - reach, placed.position + reach})) return 0;
    const Vec3 offset = placed.position - view.eye;
    return placed.light.intensity / (1 + glm::dot(offset, offset));
}

}  // namespace

void Lighting::gather(const SceneState& scene, const View& view, bool shadows, const Log& log) {
    sun_.reset();
    chosen_.clear();
    for (const PlacedLight& placed : scene.lights) {
        if (!(placed.scopes & view.scopes).any()) continue;
        if (!sun_ && placed.light.type == Light::Type::Directional) {
            sun_ = placed;
        } else {
            chosen_.push_back(&placed);
        }
    }
    if (chosen_.size() > kMaxLights) {
        if (!std::exchange(warned_of_lights_, true)) {
            log(LogLevel::Warning,
                fmt::format("of {} lights, the {} that matter most to the view are drawn", chosen_.size(), kMaxLights));
        }
        std::nth_element(
            chosen_.begin(), chosen_.begin() + kMaxLights, chosen_.end(),
            [&](const PlacedLight* a, const PlacedLight* b) { return importance(*a, view) > importance(*b, view); });
        chosen_.resize(kMaxLights);
    }

    casters_.clear();
    const auto add_shadow = [&](const PlacedLight& placed) {
        if (!shadows || !placed.light.casts_shadows || placed.light.type == Light::Type::Point) return -1;
        if (casters_.size() < kMaxShadows) {
            casters_.push_back(placed);
            return int(casters_.size()) - 1;
        }
        if (!std::exchange(warned_of_shadows_, true))
            log(LogLevel::Warning, fmt::format("only the first {} lights cast shadows", kMaxShadows));
        return -1;
    };
    sun_shadow_ = sun_ && add_shadow(*sun_) == 0;
    packed_.clear();
    for (const PlacedLight* placed : chosen_) packed_.push_back(pack(*placed, add_shadow(*placed)));

    // Few capacities mean few shader variants as lights come and go.
    count_ = int(packed_.size());
    size_t capacity = packed_.empty() ? 0 : 4;
    while (capacity < packed_.size()) capacity *= 4;
    packed_.resize(capacity);
}

Result<void> Lighting::bind(GpuAssets& assets, Queue& queue, const SceneState& scene, bool show_panorama,
                            PassTraits& traits, ViewUniforms& uniforms, BindGroup& bindings) {
    traits.sun = sun_.has_value();
    traits.sun_shadow = sun_shadow_;
    traits.light_capacity = int(packed_.size());
    traits.shadow_count = int(casters_.size());
    uniforms.light_count = float(count_);
    if (sun_) {
        const PackedLight sun = pack(*sun_, 0);
        uniforms.sun_direction = sun.place;
        uniforms.sun_tint = sun.tint_range;
        uniforms.sun_strength = std::min(sun.shadow_strength.y * uniforms.exposure, kBrightest);
    }
    if (!packed_.empty()) bindings.uniforms[LightsSlot] = queue.push_uniform_bytes(as_bytes(packed_));
    KACHEL_ASSIGN(bindings.textures[BrdfSlot], assets.brdf_table());

    const std::shared_ptr<const Environment>& environment =
        scene.environment ? *scene.environment : assets.default_environment();
    traits.environment = environment != nullptr;
    if (!environment) cube_.reset();
    if (!environment || !show_panorama) panorama_.reset();
    if (!environment) return {};

    uniforms.environment_intensity = scene.environment_intensity;
    uniforms.environment_max_lod = float(environment->cube_levels.size() - 1);
    KACHEL_ASSIGN(cube_, assets.environment_cube(environment));
    KACHEL_ASSIGN(const SamplerHandle trilinear,
                  assets.sampler({{Filter::Linear, Filter::Linear, MipFilter::Linear, Wrap::Clamp, Wrap::Clamp}}));
    bindings.textures[EnvironmentSlot] = {cube_->texture, trilinear};
    if (!show_panorama) return {};
    KACHEL_ASSIGN(panorama_, assets.panorama(environment));
    KACHEL_ASSIGN(const SamplerHandle around,
                  assets.sampler({{Filter::Linear, Filter::Linear, MipFilter::None, Wrap::Repeat, Wrap::Clamp}}));
    bindings.textures[PanoramaSlot] = {panorama_->texture, around};
    return {};
}

}  // namespace kachel
