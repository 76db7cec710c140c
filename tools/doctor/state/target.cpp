#include "state/target.h"

#include <algorithm>

namespace kachel::doctor {

Image image_of(const Storage& storage, int level, int layer) {
    if (!storage.format || level < 0 || size_t(level) >= storage.levels.size()) return {};
    if (!storage.description) storage.description = std::make_shared<const std::string>(describe(storage));
    Image image{storage.id, storage.identity, level, layer};
    image.size = storage.levels[level].size;
    image.samples = storage.has_tile_samples ? 1 : storage.samples;
    image.format = storage.format;
    image.kind = storage.kind;
    image.is_whole = storage.levels.size() == 1 && storage.levels[0].layers == 1;
    image.is_external = storage.is_external;
    image.is_window = storage.is_window;
    image.is_copied_by_swaps = storage.is_copied_by_swaps;
    image.name = storage.description;
    image.last_read = storage.last_read;
    return image;
}

Image sampled_image_of(const Storage& texture) {
    Image image = image_of(texture, std::min(texture.base_level, int(texture.levels.size()) - 1));
    if (image) image.layers = texture.levels[image.level].layers;
    return image;
}

bool Target::has_same_images(const Target& other) const {
    if (this == &other) return true;
    if (attached != other.attached || size != other.size || samples != other.samples) return false;
    return std::equal(images.begin(), images.end(), other.images.begin(),
                      [](const Image& a, const Image& b) { return a.is_same(b); });
}

Aspects Target::with_packed_halves(Aspects aspects) const {
    return (aspects & kDepthStencil) && has_packed_depth_stencil() ? aspects | kDepthStencil : aspects;
}

Aspects depth_stencil_of(const GlFormat& format) {
    return (format.has_depth ? kDepth : 0) | (format.has_stencil ? kStencil : 0);
}

std::shared_ptr<Target> target_of(const Image& image, Aspects aspects) {
    auto target = std::make_shared<Target>();
    target->size = image.size;
    target->samples = image.samples;
    target->draw_buffers = aspects & kColors;
    target->attached = target->draw_buffers | depth_stencil_of(*image.format);
    for (const int slot : SlotsOf(target->attached)) target->images[slot] = image;
    return target;
}

TargetRef target_of(const Framebuffer& framebuffer) {
    auto target = std::make_shared<Target>(Target{framebuffer.id, framebuffer.name, framebuffer.label});
    target->size = framebuffer.default_size;
    for (int slot = 0; slot < kSlots; ++slot) {
        const Framebuffer::Attachment& attachment = framebuffer.attachments[slot];
        if (!attachment.storage) continue;
        Image& image = target->images[slot] = image_of(*attachment.storage, attachment.level, attachment.layer);
        if (!image) continue;
        const int layers_left = attachment.storage->levels[image.level].layers - image.layer;
        image.layers = std::max(1, std::min(attachment.layers, layers_left));
        const Size other = target->attached ? target->size : image.size;
        target->size = {std::min(other.width, image.size.width), std::min(other.height, image.size.height)};
        const int samples = std::max(attachment.storage->samples, attachment.tile_samples);
        target->samples = std::max(target->samples, samples);
        target->attached |= aspect_of(slot);
        if (samples > image.samples) target->resolves_on_tile |= aspect_of(slot);
    }
    target->draw_buffers = framebuffer.draw_buffers & target->attached;
    target->read_slot =
        framebuffer.read_slot >= 0 && target->images[framebuffer.read_slot] ? framebuffer.read_slot : -1;
    return target;
}

}  // namespace kachel::doctor
