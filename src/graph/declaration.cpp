#include <algorithm>

#include "base/fail.h"
#include "graph/stages.h"

namespace kachel::planner {
namespace {

Result<void> check_target(const Graph::Target& target) {
    const GraphTargetDesc& desc = target.desc;
    if (desc.size.empty()) return invalid("target '{}' is empty", desc.name);
    if (desc.samples != 1 && desc.samples != 4)
        return invalid("target '{}' has {} samples, not 1 or 4", desc.name, desc.samples);
    if (desc.samples > 1 && has_depth(desc.format) && target.at_exit == Contents::Valid) {
        return invalid("target '{}' is needed at exit, but multisampled depth cannot be resolved", desc.name);
    }
    return {};
}

/// Passes are ordered by target, so two targets for one image would hide their dependencies.
Result<void> check_imports(const std::vector<Graph::Target>& targets) {
    for (auto target = targets.begin(); target != targets.end(); ++target) {
        const std::optional<TextureImage>& image = target->imported;
        if (!image || !image->texture) continue;
        const auto is_same_image = [&](const Graph::Target& other) {
            return other.imported && other.imported->texture == image->texture &&
                   other.imported->level == image->level && other.imported->layer == image->layer;
        };
        if (std::any_of(targets.begin(), target, is_same_image))
            return invalid("'{}' is imported twice", target->desc.name);
    }
    return {};
}

Result<void> attach(Shape& shape, const Graph::Use& use, const GraphTargetDesc& desc) {
    if (shape.size.empty()) {
        shape.size = desc.size;
        shape.samples = desc.samples;
    }
    if (shape.size != desc.size || shape.samples != desc.samples) {
        return invalid("'{}' differs from its other attachments in size or samples", desc.name);
    }
    if (has_depth(desc.format)) {
        if (shape.depth) return invalid("'{}' is its second depth target", desc.name);
        shape.depth = use.target;
        return {};
    }
    if (use.access == Access::Test) return invalid("it tests against '{}', which is not a depth target", desc.name);
    if (shape.colors.size() == kMaxColorAttachments)
        return invalid("it has more than {} colour targets", kMaxColorAttachments);
    shape.colors.push_back(use.target);
    return {};
}

Result<Shape> shape_of(const Graph& graph, const Graph::Pass& pass) {
    Shape shape;
    size_t replaced_colors = 0;
    for (const Graph::Use& use : pass.uses) {
        const GraphTargetDesc& desc = graph.target(use.target).desc;
        const auto clashes = [&](const Graph::Use& other) {
            return &other != &use && other.target == use.target && use.access != Access::Sample;
        };
        if (std::any_of(pass.uses.begin(), pass.uses.end(), clashes)) {
            return invalid("it attaches '{}' twice, or samples it while it is attached", desc.name);
        }
        if (use.access != Access::Sample) {
            KACHEL_TRY(attach(shape, use, desc));
            replaced_colors += use.access == Access::Replace && !has_depth(desc.format);
        } else if (desc.samples > 1 && has_depth(desc.format)) {
            return invalid("it samples '{}', but multisampled depth cannot be resolved", desc.name);
        }
    }
    if (shape.size.empty()) return invalid("it draws to no target");

    const Rect whole = Rect::covering(shape.size);
    const Rect area = pass.area.value_or(whole).intersection(whole);
    if (area.empty()) return invalid("its area lies outside its targets");
    if (area != whole) shape.area = area;
    shape.replaces_some_colors = replaced_colors > 0 && replaced_colors < shape.colors.size();
    if (shape.area && shape.replaces_some_colors)
        return invalid("within an area, it must replace all of its colours or none");
    return shape;
}

}  // namespace

Result<std::vector<Shape>> check_declarations(const Graph& graph) {
    for (const Graph::Target& target : graph.targets()) KACHEL_TRY(check_target(target));
    KACHEL_TRY(check_imports(graph.targets()));
    std::vector<Shape> shapes;
    for (const Graph::Pass& pass : graph.passes()) {
        Result<Shape> shape = shape_of(graph, pass);
        if (!shape) return at(fmt::format("pass '{}'", pass.name), shape.error());
        shapes.push_back(*std::move(shape));
    }
    return shapes;
}

}  // namespace kachel::planner
