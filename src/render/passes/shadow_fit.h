#pragma once

#include "render/damage.h"

namespace kachel {

/// The filter must not reach into the next tile of the map.
inline constexpr float kShadowBorderTexels = 2;

/// How one light looks at the scene, for a square map. It depends on the scene alone, and not on earlier frames.
struct ShadowFit {
    static ShadowFit of(const SceneState& scene, const SceneState::PlacedLight& placed, ScopeMask scopes, int side);

    /// Around every point of `scene` whose shadow can depend on what is in `caster`.
    Hull reach_of(const Bounds& caster, const Bounds& scene) const;

    View view;
    Vec2 texel{0};  ///< A texel's size in the world: x, plus y times the distance.
};

}  // namespace kachel
