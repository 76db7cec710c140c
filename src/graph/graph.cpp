#include "kachel/graph/graph.h"

namespace kachel {

TextureHandle PassContext::texture(TargetId target) const {
    KACHEL_ASSERT(size_t(target) < textures.size() && textures[size_t(target)],
                  "the pass did not declare that it samples this target");
    return textures[size_t(target)];
}

Graph::Pass& Graph::Pass::use(TargetId target, Access access) {
    uses.push_back({target, access});
    return *this;
}

Graph::Pass& Graph::Pass::within(Rect rect) {
    area = rect;
    return *this;
}

Graph::Pass& Graph::Pass::always_runs() {
    has_side_effects = true;
    return *this;
}

Graph::Pass& Graph::Pass::draws(std::function<void(const PassContext&)> function) {
    record = std::move(function);
    return *this;
}

TargetId Graph::create(GraphTargetDesc desc) {
    targets_.push_back({std::move(desc)});
    return TargetId(targets_.size() - 1);
}

TargetId Graph::import(TextureImage image, const TextureDesc& desc, const ImportDesc& contents) {
    KACHEL_ASSERT(desc.samples == 1, "an imported texture has one sample; ImportDesc::samples draws to it with more");
    const GraphTargetDesc target{desc.label, desc.size_at(image.level), desc.format, contents.samples, contents.clear};
    targets_.push_back({target, image, contents.at_entry, contents.at_exit, desc.bottom_up});
    return TargetId(targets_.size() - 1);
}

void Graph::rebind(TargetId target, TextureImage image) {
    KACHEL_ASSERT(this->target(target).imported, "only an imported target can be rebound");
    targets_[size_t(target)].imported = image;
}

Graph::Pass& Graph::add_pass(std::string name) {
    return passes_.emplace_back(Pass{std::move(name)});
}

const Graph::Target& Graph::target(TargetId id) const {
    KACHEL_ASSERT(size_t(id) < targets_.size(), "the target belongs to another graph");
    return targets_[size_t(id)];
}

}  // namespace kachel
