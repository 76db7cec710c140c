#include "model/resource.h"

#include "model/driver.h"

namespace kachel::doctor {

const GlFormat& memory_format(const GlFormat& format) {
    return format.sized == GL_STENCIL_INDEX8 ? format_of(GL_DEPTH24_STENCIL8) : format;
}

void Resource::shape_like(const Image& image) {
    format = &memory_format(*image.format);
    size = image.size;
    samples = image.samples;
}

View View::staging(Size size, const GlFormat& format) {
    static const auto name = std::make_shared<const std::string>("the driver's staging image");
    View view;
    view.image.storage = view.image.identity = kStagingStorage;
    view.image.size = size;
    view.image.format = &format;
    view.image.is_external = true;
    view.image.name = name;
    view.resource = std::make_shared<Resource>();
    view.resource->shape_like(view.image);
    return view;
}

View View::at(int level, int layer) const {
    View other = *this;
    other.image.level = level;
    other.image.layer = layer;
    other.image.layers = 1;
    other.image.is_whole = resource->is_whole();
    other.image.size = {std::max(1, resource->size.width >> level), std::max(1, resource->size.height >> level)};
    return other;
}

Aspects Canvas::aspects_of(const Resource& memory) const {
    Aspects aspects = 0;
    for (const int slot : SlotsOf(slots())) {
        if (&resource(slot) == &memory) aspects |= slot < kColorSlots ? aspect_of(slot) : kDepthStencil;
    }
    return aspects;
}

bool Canvas::has_same_memory(const Canvas& other) const {
    if (colors != other.colors || has_depth_stencil != other.has_depth_stencil) return false;
    if (target->size != other.target->size || target->samples != other.target->samples) return false;
    for (const int slot : SlotsOf(slots())) {
        if (views[slot].resource != other.views[slot].resource) return false;
        if (!views[slot].image.is_same(other.views[slot].image)) return false;
    }
    return true;
}

bool Canvas::has_same_views(const Canvas& other) const {
    if (this == &other) return true;
    for (const int slot : SlotsOf(slots())) {
        if (views[slot].serial != other.views[slot].serial || views[slot].serial == kTemporary) return false;
    }
    return has_same_memory(other);
}

View Resources::view_of(const Image& image) {
    const std::shared_ptr<Resource>& resource = shared(image.storage);
    // Surfaces and imported images get their memory from outside OpenGL ES.
    if (!resource->format || image.kind == Object::Kind::Surface) resource->shape_like(image);
    if (image.is_external) resource->levels_with_data |= 1;
    return {image, resource};
}

std::shared_ptr<Resource> Resources::remove(Id id) {
    recent_[id % recent_.size()] = {};
    auto node = all_.extract(id);
    return node ? std::move(node.mapped()) : nullptr;
}

const std::shared_ptr<Resource>& Resources::shared(Id id) {
    std::shared_ptr<Resource>& resource = all_[id];
    if (!resource) resource = std::make_shared<Resource>();
    return resource;
}

}  // namespace kachel::doctor
