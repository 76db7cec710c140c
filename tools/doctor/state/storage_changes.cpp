#include "state/storage_changes.h"

#include <algorithm>

namespace kachel::doctor {
namespace {

GLenum pixel_type_of(const Record& call) {
    switch (core_of(call.call)) {
        case Call::glTexImage2D:
        case Call::glTexSubImage2D: return call.u32(7);
        case Call::glTexImage3D: return call.u32(8);
        case Call::glTexSubImage3D: return call.u32(9);
        default: return 0;
    }
}

}  // namespace

int texture_slot(GLenum target) {
    switch (target) {
        case GL_TEXTURE_2D: return 0;
        case GL_TEXTURE_3D: return 2;
        case GL_TEXTURE_2D_ARRAY: return 3;
        case GL_TEXTURE_EXTERNAL_OES: return 4;
        case GL_TEXTURE_2D_MULTISAMPLE: return 5;
        case GL_TEXTURE_2D_MULTISAMPLE_ARRAY: return 6;
        case GL_TEXTURE_CUBE_MAP_ARRAY: return 7;
        default: return target == GL_TEXTURE_CUBE_MAP || target - GL_TEXTURE_CUBE_MAP_POSITIVE_X < 6 ? 1 : 8;
    }
}

int face_of(GLenum target) {
    return target - GL_TEXTURE_CUBE_MAP_POSITIVE_X < 6 ? int(target - GL_TEXTURE_CUBE_MAP_POSITIVE_X) : 0;
}

void allocate(Step& step, Storage& storage, const Allocation& allocation) {
    storage.format = &allocation.format;
    storage.samples = std::clamp(allocation.samples, 1, 64);
    storage.allocated = step.origin;
    storage.is_external = false;
    storage.levels.clear();
    const Size size = bounded(allocation.size);
    for (int level = 0; level < std::clamp(allocation.levels, 1, Storage::kMaxLevels); ++level) {
        const auto shrunk = [&](int side) { return std::max(1, side >> level); };
        const int layers = std::clamp(allocation.layers, 1, Storage::kMaxLayers);
        storage.levels.push_back(
            {{shrunk(size.width), shrunk(size.height)}, storage.target == GL_TEXTURE_3D ? shrunk(layers) : layers});
    }
    step.process.outdate_targets();
    ++step.process.creations;
    transfer(step, Transfer::Kind::Allocate, storage, 0, 0, storage.levels[0].layers, Rect::covering(storage.size()));
    storage.set_all_contents({});
}

void share_storage(ProcessState& process, Storage& storage) {
    storage.is_external = true;
    storage.set_all_contents({Contents::State::Defined});
    process.outdate_targets();
}

void transfer(Step& step, Transfer::Kind kind, Storage& storage, int level, int layer, int layers, Rect area,
              const Image& source) {
    auto event = step.event<Transfer>();
    event.kind = kind;
    event.source = source;
    event.destination = image_of(storage, level, layer);
    if (!event.destination || layer < 0) return;
    event.destination.layers = std::max(1, std::min(layers, storage.levels[level].layers - layer));
    event.storage = &storage;
    event.area = bounded(area);
    event.pixel_type = pixel_type_of(step.call);
    event.is_complete = area == Rect::covering(event.destination.size);
    step.process.tell(&Observer::on_transfer, event);
    step.changes_state = true;
    if (source) *source.last_read = step.origin.ordinal;

    const Contents contents{kind == Transfer::Kind::Allocate ? Contents::State::Unwritten : Contents::State::Defined};
    for (int index = 0; index < event.destination.layers; ++index) {
        storage.set_contents(level, layer + index, 0, contents);
        if (storage.format->has_stencil) storage.set_contents(level, layer + index, 1, contents);
    }
}

void find_contents(const Framebuffer& framebuffer, Command& command) {
    const Target& target = *command.target;
    Aspects unwritten = 0;
    for (const int slot : SlotsOf(target.attached)) {
        const Contents::State state = framebuffer.contents(slot).state;
        if (state == Contents::State::Defined) command.defined |= aspect_of(slot);
        if (state == Contents::State::Swapped) command.stale |= aspect_of(slot);
        if (state == Contents::State::Unwritten) unwritten |= aspect_of(slot);
    }
    if (unwritten & kDepthStencil) command.stale |= unwritten & target.with_packed_halves(target.attached & ~unwritten);
}

void set_contents(const Framebuffer& framebuffer, const Target& target, Aspects aspects, const Contents& contents) {
    for (const int slot : SlotsOf(aspects & target.attached)) {
        const Image& image = target.images[slot];
        Storage& storage = *framebuffer.attachments[slot].storage;
        // Nothing can be lost that was never there.
        if (contents.state == Contents::State::Swapped && framebuffer.contents(slot).state != Contents::State::Defined)
            continue;
        storage.was_rendered |= contents.state == Contents::State::Defined;
        for (int layer = image.layer; layer - image.layer < image.layers; ++layer)
            storage.set_contents(image.level, layer, slot == kStencilSlot, contents);
    }
}

}  // namespace kachel::doctor
