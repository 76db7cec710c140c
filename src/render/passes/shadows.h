#pragma once

#include <optional>
#include <vector>

#include "kachel/graph/compiled_graph.h"
#include "render/frame.h"

namespace kachel {

/// One depth texture with a tile for each light. The tiles are fitted to the scene and not to the camera, so the map is
/// kept until a light or something in its view changes.
class Shadows {
public:
    /// Aims the tiles, without touching the GPU. Returns whether the map must be drawn again.
    bool aim(const SceneState& scene, const std::vector<SceneState::PlacedLight>& lights, ScopeMask scopes,
             int tile_side, const Capabilities& capabilities);

    void invalidate() { stale_ = true; }
    /// For when the map and the draw lists have lost their contents.
    void forget();

    bool needs_another_texture() const { return size_ != wanted_size_; }
    /// Makes the map, or drops it if no light needs one.
    Result<void> allocate(Device& device);
    /// Call it before any pass of the frame, if `aim` returned true.
    Result<void> prepare(Pool& pool, Queue& queue, const SceneState& scene, const Frame& frame);
    Result<void> bind(Pool& pool, Queue& queue, ViewUniforms& uniforms, BindGroup& bindings) const;

    /// Null if there is no map.
    TextureHandle texture() const { return texture_; }
    CompiledGraph& graph() { return *graph_; }
    const CompiledGraph& graph() const { return *graph_; }

    void mark_drawn(const SceneState& scene);

private:
    struct Tile {
        View view;
        Vec2 texel;  ///< A texel's size in the world: x, plus y times the distance.
        DrawList list;
    };

    Rect rect_of(size_t tile) const;
    void draw(Queue& queue) const;

    std::vector<Tile> tiles_;
    int tile_side_ = 0;
    int columns_ = 1;
    Size wanted_size_;
    bool stale_ = true;
    uint64_t aimed_version_ = 0;
    uint64_t drawn_version_ = 0;
    ScopeMask scopes_ = ScopeMask::none();

    Size size_;
    Texture texture_;
    std::optional<CompiledGraph> graph_;
    Surfaces surfaces_;
    SampledTexture poses_;
};

}  // namespace kachel
