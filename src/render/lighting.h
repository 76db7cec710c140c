#pragma once

#include <vector>

#include "render/gpu_assets.h"
#include "render/surface_variant.h"
#include "render/view.h"

namespace kachel {

/// Besides the sun. They fill the 16 KiB that every driver allows a uniform block.
inline constexpr size_t kMaxLights = 256;
inline constexpr size_t kMaxShadows = 16;

/// One formula serves all three types.
struct PackedLight {
    Vec4 place;            ///< A position with w = 1, or the direction towards the light with w = 0.
    Vec4 tint_range;       ///< The colour, with 1 as its largest part; w is 1 / range².
    Vec4 cone;             ///< The cone's falloff is dot(xyz, direction to the light) + w.
    Vec4 shadow_strength;  ///< x is the index of its shadow, or -1; y is its strength for brdf.glsl, unexposed.
};

/// The lights and the environment that one display shades with.
class Lighting {
public:
    /// Picks the lights in the view's scopes. The first directional one is the sun, which has a leaner path.
    void gather(const SceneState& scene, const View& view, bool shadows, const Log& log);
    /// The lights that get a shadow map, the sun first.
    const std::vector<SceneState::PlacedLight>& shadow_casters() const { return casters_; }

    /// Fills in lighting's part of each. `uniforms` has its exposure already.
    Result<void> bind(GpuAssets& assets, Queue& queue, const SceneState& scene, bool show_panorama, PassTraits& traits,
                      ViewUniforms& uniforms, BindGroup& bindings);

private:
    std::optional<SceneState::PlacedLight> sun_;
    bool sun_shadow_ = false;
    std::vector<const SceneState::PlacedLight*> chosen_;
    std::vector<PackedLight> packed_;
    int count_ = 0;
    std::vector<SceneState::PlacedLight> casters_;
    std::shared_ptr<const GpuEnvironment> cube_;
    std::shared_ptr<const GpuEnvironment> panorama_;
    bool warned_of_lights_ = false;
    bool warned_of_shadows_ = false;
};

}  // namespace kachel
