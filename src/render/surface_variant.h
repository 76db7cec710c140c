#pragma once

#include <tuple>

#include "kachel/render/settings.h"
#include "render/gpu_material.h"
#include "render/gpu_mesh.h"
#include "render/output_stage.h"

namespace kachel {

enum class SurfacePass : uint8_t { Main, BloomSource, Shadow, Velocity };

/// What of a pass and its lighting decides the shaders.
struct PassTraits {
    SurfacePass pass = SurfacePass::Main;
    ToneMap tone_map = ToneMap::None;
    bool bloom = false;
    bool environment = false;
    bool sun = false;
    bool sun_shadow = false;
    int light_capacity = 0;  ///< Of the lights besides the sun.
    int shadow_count = 0;
    OutputStage output;

    auto fields() const {
        return std::tuple_cat(
            std::tie(pass, tone_map, bloom, environment, sun, sun_shadow, light_capacity, shadow_count),
            output.fields());
    }
};

struct SurfaceVariant {
    ShaderChoice shaders;
    PipelineDesc state;
};

/// The leanest shaders and the state that draw this mesh and material in this pass.
SurfaceVariant surface_variant(const PassTraits& pass, const MeshLayout& mesh, const MaterialTraits& material,
                               bool skinned, bool mirrored);

/// For what lies behind the surfaces: the panorama, or else bloom over a plain background.
ShaderChoice background_shaders(const PassTraits& pass, bool panorama);

}  // namespace kachel
