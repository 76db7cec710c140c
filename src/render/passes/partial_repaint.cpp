#include "render/passes/partial_repaint.h"

#include <algorithm>

#include "render/damage.h"
#include "render/passes/copy.h"

namespace kachel {
namespace {

constexpr size_t kMaxVariants = 8;
constexpr int kSmallestPatchStep = 32;
/// What one more pass is taken to cost besides its pixels, so that tiny pictures are simply drawn whole.
constexpr uint64_t kPassCostInPixels = 8192;
/// Any area that leaves something out gives the same plan.
constexpr Rect kSomeArea{0, 0, 1, 1};

/// Sides come in steps of an eighth to a quarter of themselves, so that a moving object soon needs no new size.
int patch_side_for(int side) {
    int step = kSmallestPatchStep;
    while (8 * step < side) step *= 2;
    return (side + step - 1) / step * step;
}

bool can_stand_in(Size patch, Size wanted) {
    return patch.width >= wanted.width && patch.height >= wanted.height && 3 * patch.area() <= 4 * wanted.area();
}

}  // namespace

void PartialRepaint::reset(Setup setup) {
    variants_.clear();
    depth_ = {};
    setup_ = std::move(setup);
}

Size PartialRepaint::patch_size_for(Rect area) const {
    if (is_in_place()) return {};
    return {std::min(patch_side_for(area.width), setup_.output.size.width),
            std::min(patch_side_for(area.height), setup_.output.size.height)};
}

/// In pixels moved, as all of these targets have four bytes in each.
bool PartialRepaint::pays_for(Rect area) const {
    // The output is loaded and stored, and either its depth is loaded or the patch is read.
    uint64_t partial = 3 * area.size().area();
    if (!is_in_place()) partial += patch_size_for(area).area() + kPassCostInPixels;
    // A picture that is not drawn directly is stored, read and stored again.
    return partial < setup_.output.size.area() * (setup_.is_direct ? 1 : 3);
}

/// A pass within an area cannot clear, so its depth must be a texture that could be loaded.
Result<TargetId> PartialRepaint::import_depth(Graph& graph) {
    Device& device = pool_.device();
    if (!setup_.output_depth && !depth_) {
        TextureDesc desc{setup_.output.size, Format::D24, TextureUsage::Attachment};
        desc.label = "repaint depth";
        KACHEL_ASSIGN(depth_, device.create_texture(desc));
    }
    const TextureHandle depth = setup_.output_depth ? setup_.output_depth : depth_.handle();
    return graph.import({depth}, device.describe(depth), {Contents::Valid, Contents::Undefined});
}

Result<PartialRepaint::Variant> PartialRepaint::build_variant(Size patch_size, TextureHandle output) {
    Device& device = pool_.device();
    Graph graph;
    const TargetId kept = graph.import({output}, setup_.output, {Contents::Valid, Contents::Valid, 1, {setup_.clear}});
    ScenePass::Targets targets{kept};
    if (setup_.shadow_map) targets.shadow_map = graph.import({setup_.shadow_map}, device.describe(setup_.shadow_map));

    std::optional<TargetId> patch;
    if (is_in_place()) {
        KACHEL_ASSIGN(targets.depth, import_depth(graph));
        // As one pass, it would need none of the old depth, which would be cleared: in every tile.
        graph.add_pass("reset").replaces(kept).replaces(*targets.depth).within(kSomeArea);
        main_.declare_cropped(graph, "repaint", targets, crop_).within(kSomeArea);
    } else {
        patch = targets.color = graph.create({"patch", patch_size, Format::SRGB8_A8, setup_.samples, {setup_.clear}});
        main_.declare_cropped(graph, "patch", targets, crop_);
        KACHEL_ASSIGN(const Copy copy, Copy::create(pool_, setup_.is_direct ? OutputStage() : setup_.stage));
        graph.add_pass("patch to output")
            .writes(kept)
            .within(kSomeArea)
            .samples(*patch)
            .draws([this, copy, source = *patch](const PassContext& context) {
                context.queue.set_viewport(patch_place_);
                copy.draw(context.queue, frame_, context.texture(source));
            });
    }
    KACHEL_ASSIGN(CompiledGraph compiled, CompiledGraph::compile(device, std::move(graph)));
    return Variant{patch_size, std::move(compiled), kept, patch, targets.shadow_map};
}

Result<void> PartialRepaint::choose_variant(Size patch_size, TextureHandle output) {
    const auto known = std::find_if(variants_.begin(), variants_.end(), [&](const Variant& variant) {
        return can_stand_in(variant.patch_size, patch_size);
    });
    if (known != variants_.end()) {
        variants_.splice(variants_.end(), variants_, known);
        return graph().rebind(pool_.device(), variants_.back().output, {output});
    }
    KACHEL_ASSIGN(Variant variant, build_variant(patch_size, output));
    if (variants_.size() == kMaxVariants) variants_.pop_front();
    variants_.push_back(std::move(variant));
    return {};
}

Result<void> PartialRepaint::prewarm(TextureHandle output) {
    return choose_variant(patch_size_for(kSomeArea), output);
}

Result<void> PartialRepaint::prepare(const SceneState& scene, const View& view, TextureHandle output, Rect area) {
    const Size size = setup_.output.size;
    KACHEL_TRY(choose_variant(patch_size_for(area), output));
    Variant& variant = variants_.back();
    variant.graph.set_area(area);
    if (variant.shadow_map)
        variant.graph.set_footprint(*variant.shadow_map, double(area.size().area()) / double(size.area()));

    crop_.runs.update(frame_.list, scene, frustum_through(view, size, area));
    crop_.viewport = Rect::covering(size);
    crop_.scissor = area;
    if (!variant.patch) return {};
    // Moving the viewport, and not the camera, leaves every vertex as it is in the whole picture.
    crop_.viewport = {-area.x, -area.y, size.width, size.height};
    crop_.scissor = Rect::covering(area.size());
    patch_place_ = {area.x, area.y, variant.patch_size.width, variant.patch_size.height};
    variant.graph.set_footprint(*variant.patch, double(area.size().area()) / double(variant.patch_size.area()));
    return {};
}

}  // namespace kachel
