#include "render/passes/shadows.h"

#include <cmath>

#include <glm/matrix.hpp>

#include "render/lighting.h"

namespace kachel {
namespace {

// Sixteen bits of perspective depth are no coarser than a texel up to this ratio of far to near.
constexpr float kMaxSpotDepthRatio = 128;
constexpr float kWidestSpot = radians(160);
/// As a share of the whole scene.
constexpr float kLargestFixture = 0.125F;
/// The filter must not reach into the next tile.
constexpr float kBorderTexels = 2;

Affine facing(Vec3 position, Vec3 direction) {
    Transform transform = Transform::look_at(Vec3(0), direction);
    transform.position = position;
    return Affine::of(transform.matrix());
}

/// In the light's own axes, around everything that can cast a shadow. A flat floor below all else cannot, and is often
/// far larger than what stands on it.
Bounds caster_bounds(const SceneState& scene, Vec3 direction, ScopeMask scopes) {
    const Mat4 to_light = glm::transpose(facing(Vec3(0), direction).matrix());
    const float ground =
        direction.y < 0 ? scene.bounds.min.y + 1e-5F * glm::length(scene.bounds.half_size()) : -kInfinity;
    Bounds casters;
    for (size_t item = 0; item < scene.items.size(); ++item) {
        const Bounds box = scene.boxes.get(item);
        if (box.max.y > ground && (scene.items[item].scopes & scopes).any()) casters.add(box.transformed(to_light));
    }
    return casters.empty() ? Bounds{Vec3(-1), Vec3(1)} : casters;
}

/// How far a spot light's own fixture reaches in front of it: a small mesh around the light, such as a bulb or a cover,
/// which would otherwise put everything in shadow. 0 if it has none.
float fixture_depth(const SceneState& scene, const SceneState::PlacedLight& placed) {
    const float scene_radius = glm::length(scene.bounds.half_size());
    float depth = 0;
    for (size_t item = 0; item < scene.items.size(); ++item) {
        const Bounds box = scene.boxes.get(item);
        if (box.empty() || glm::clamp(placed.position, box.min, box.max) != placed.position) continue;
        if (glm::length(box.half_size()) > scene_radius * kLargestFixture) continue;
        const float far_side = glm::dot(box.center() - placed.position, placed.direction) +
                               glm::dot(box.half_size(), glm::abs(placed.direction));
        depth = std::max({depth, far_side * 1.01F, scene_radius / kMaxSpotDepthRatio});
    }
    return depth;
}

std::pair<View, Vec2> aim_light(const SceneState& scene, const SceneState::PlacedLight& placed, ScopeMask scopes,
                                int side) {
    const float widening = float(side) / (float(side) - 4 * kBorderTexels);
    Camera camera;
    if (placed.light.type == Light::Type::Spot) {
        const float slope = std::tan(std::clamp(placed.light.outer_cone, 0.001F, kWidestSpot / 2)) * widening;
        camera.vertical_fov = 2 * std::atan(slope);
        camera.near_plane = fixture_depth(scene, placed);
        const Bounds reach{placed.position - placed.light.range, placed.position + placed.light.range};
        const Bounds lit{glm::max(reach.min, scene.bounds.min), glm::min(reach.max, scene.bounds.max)};
        return {View::of(camera, facing(placed.position, placed.direction), 1, lit, kMaxSpotDepthRatio),
                {0, 2 * slope / float(side)}};
    }
    const Bounds casters = caster_bounds(scene, placed.direction, scopes);
    const Vec3 half = glm::max(casters.half_size(), Vec3(0.01F * glm::length(casters.half_size()) + 1e-12F)) * widening;
    camera.projection = Camera::Projection::Orthographic;
    camera.half_height = half.y;
    camera.near_plane = -half.z;
    camera.far_plane = half.z;
    const Vec3 center(facing(Vec3(0), placed.direction).matrix() * Vec4(casters.center(), 1));
    return {View::of(camera, facing(center, placed.direction), half.x / half.y, {}, 1),
            {2 * std::max(half.x, half.y) / float(side), 0}};
}

}  // namespace

bool Shadows::aim(const SceneState& scene, const std::vector<SceneState::PlacedLight>& lights, ScopeMask scopes,
                  int tile_side, const Capabilities& capabilities) {
    const int count = int(lights.size());
    columns_ = std::max(int(std::ceil(std::sqrt(float(count)))), 1);
    tile_side = std::min(tile_side, capabilities.max_texture_side / columns_);
    wanted_size_ = count == 0 ? Size() : Size{columns_ * tile_side, (count + columns_ - 1) / columns_ * tile_side};

    const bool reshaped = tiles_.size() != lights.size() || tile_side_ != tile_side || scopes_ != scopes;
    stale_ |= reshaped || scene.structure_version > drawn_version_ ||
              !capabilities.optimizations.has(Optimization::KeptShadows);
    tiles_.resize(lights.size());
    tile_side_ = tile_side;
    scopes_ = scopes;
    if (reshaped ||
        std::max({scene.motion_version, scene.lighting_version, scene.structure_version}) > aimed_version_ ||
        scene.lights.size() > kMaxLights) {  // Which of so many are drawn follows the camera.
        for (size_t index = 0; index < lights.size(); ++index) {
            Tile& tile = tiles_[index];
            const Mat4 before = tile.view.view_projection;
            std::tie(tile.view, tile.texel) = aim_light(scene, lights[index], scopes, tile_side);
            tile.view.scopes = scopes;
            stale_ = stale_ || before != tile.view.view_projection ||
                     scene.changes.any_since(aimed_version_,
                                             [&](const Bounds& box) { return tile.view.frustum.touches(box); });
        }
    }
    aimed_version_ = scene.version;
    return stale_ && count > 0;
}

void Shadows::mark_drawn(const SceneState& scene) {
    stale_ = false;
    drawn_version_ = scene.version;
}

Rect Shadows::rect_of(size_t tile) const {
    return {int(tile) % columns_ * tile_side_, int(tile) / columns_ * tile_side_, tile_side_, tile_side_};
}

void Shadows::forget() {
    for (Tile& tile : tiles_) tile.list.forget();
    invalidate();
}

Result<void> Shadows::allocate(Device& device) {
    if (!needs_another_texture()) return {};
    graph_.reset();
    texture_ = {};
    size_ = {};
    if (wanted_size_.empty()) return {};

    TextureDesc desc{wanted_size_, Format::D16, TextureUsage::Attachment};
    desc.label = "shadow map";
    KACHEL_ASSIGN(texture_, device.create_texture(desc));
    Graph graph;
    const TargetId map = graph.import({texture_}, desc, {Contents::Undefined});
    graph.add_pass("shadow map").replaces(map).draws([this](const PassContext& context) { draw(context.queue); });
    KACHEL_ASSIGN(graph_, CompiledGraph::compile(device, std::move(graph)));
    size_ = wanted_size_;
    return {};
}

Result<void> Shadows::prepare(Pool& pool, Queue& queue, const SceneState& scene, const Frame& frame) {
    poses_ = frame.view_bindings.textures[PoseSlot];
    for (Tile& tile : tiles_) KACHEL_TRY(tile.list.update(pool.device(), queue, scene, *frame.resident, tile.view));
    return surfaces_.prepare(pool, *frame.resident, {SurfacePass::Shadow});
}

void Shadows::draw(Queue& queue) const {
    for (size_t index = 0; index < tiles_.size(); ++index) {
        const Tile& tile = tiles_[index];
        BindGroup bindings{{queue.push_uniforms(ViewUniforms{tile.view.view_projection})}};
        bindings.textures[PoseSlot] = poses_;
        queue.set_bind_group(kViewGroup, bindings);
        queue.set_viewport(rect_of(index));
        queue.set_scissor(rect_of(index));
        surfaces_.draw(queue, tile.list, tile.list.solid());
        surfaces_.draw(queue, tile.list, tile.list.blended());
    }
}

Result<void> Shadows::bind(Pool& pool, Queue& queue, ViewUniforms& uniforms, BindGroup& bindings) const {
    if (tiles_.empty()) return {};
    uniforms.shadow_texel = 1.0F / Vec2(size_.width, size_.height);
    std::array<std::array<Vec4, 6>, kMaxShadows> block;
    for (size_t index = 0; index < tiles_.size(); ++index) {
        const Rect rect = rect_of(index);
        const Vec2 half = uniforms.shadow_texel * (float(tile_side_) / 2);
        const Vec2 center = uniforms.shadow_texel * Vec2(rect.x, rect.y) + half;
        const Vec2 inside = half - uniforms.shadow_texel * kBorderTexels;
        const Mat4 clip = glm::transpose(tiles_[index].view.view_projection);
        block[index] = {clip[0] * half.x + clip[3] * center.x,
                        clip[1] * -half.y + clip[3] * center.y,
                        (clip[2] + clip[3]) * 0.5F,
                        clip[3],
                        Vec4(center - inside, center + inside),
                        Vec4(tiles_[index].texel, 0, 0)};
    }
    bindings.uniforms[ShadowsSlot] = queue.push_uniform_bytes(as_bytes(Span(block.data(), tiles_.size())));
    KACHEL_ASSIGN(const SamplerHandle comparing, pool.assets().sampler({Sampling::clamped(), Compare::LessEqual}));
    bindings.textures[ShadowMapSlot] = {texture_, comparing};
    return {};
}

}  // namespace kachel
