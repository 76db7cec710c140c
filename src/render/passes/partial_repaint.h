#pragma once

#include <list>
#include <optional>

#include "kachel/graph/compiled_graph.h"
#include "render/passes/scene_pass.h"

namespace kachel {

/// Draws one rectangle of a picture again, and leaves the rest of the output as it is.
///
/// With one sample, that happens in place. With four, loading the tiles' samples would cost more than the detour: the
/// rectangle is drawn to a patch, a small target that is cleared in full, and copied from there.
class PartialRepaint {
public:
    /// How the whole picture is drawn.
    struct Setup {
        TextureDesc output;
        TextureHandle output_depth;
        TextureHandle shadow_map;
        int samples = 1;
        bool is_direct = true;
        OutputStage stage;
        Vec4 clear{0};  ///< Of the main pass.
    };

    PartialRepaint(Pool& pool, const Frame& frame, const ScenePass& main) : pool_(pool), frame_(frame), main_(main) {}

    void reset(Setup setup);
    /// Whether it moves fewer bytes than drawing everything.
    bool pays_for(Rect area) const;
    /// Makes the programs that `prepare` would.
    Result<void> prewarm(TextureHandle output);
    /// Call it before any pass of the frame, and after the frame's draw list is ready.
    Result<void> prepare(const SceneState& scene, const View& view, TextureHandle output, Rect area);

    /// As last prepared.
    CompiledGraph& graph() { return variants_.back().graph; }
    const CompiledGraph& graph() const { return variants_.back().graph; }

private:
    struct Variant {
        Size patch_size;  ///< Empty in place.
        CompiledGraph graph;
        TargetId output{};
        std::optional<TargetId> patch;
        std::optional<TargetId> shadow_map;
    };

    bool is_in_place() const { return setup_.is_direct && setup_.samples == 1; }
    Size patch_size_for(Rect area) const;
    Result<void> choose_variant(Size patch_size, TextureHandle output);
    Result<Variant> build_variant(Size patch_size, TextureHandle output);
    Result<TargetId> import_depth(Graph& graph);

    Pool& pool_;
    const Frame& frame_;
    const ScenePass& main_;
    Setup setup_;
    Texture depth_;
    std::list<Variant> variants_;  ///< The last used is last.
    ScenePass::Crop crop_;
    Rect patch_place_;  ///< In the output.
};

}  // namespace kachel
