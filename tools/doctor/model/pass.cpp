#include "model/pass.h"

#include <algorithm>

#include <fmt/core.h>

namespace kachel::doctor {
namespace {

/// A pass samples few targets, unless a program has gone wrong.
constexpr size_t kMaxInputs = 256;

std::string name_for(const Event& event, const Target& target, Pass::Kind kind) {
    std::string name = target.label;
    if (event.context && !event.context->debug_groups.empty()) name = event.context->debug_groups.back();
    if (name.empty() && target.name != 0) name = fmt::format("framebuffer {}", target.name);
    if (name.empty() && target.attached != 0) {
        const Image& image = target.images[*SlotsOf(target.attached)];
        if (image.name) name = image.kind == Object::Kind::Surface ? "window" : *image.name;
    }
    constexpr const char* kSuffixes[] = {"", " (blit)", " (copy)", " (mipmap)"};
    return name + kSuffixes[int(kind)];
}

TargetName target_name(const Image& image) {
    std::string label = image.name ? *image.name : "";
    if (image.level != 0) label += fmt::format(", level {}", image.level);
    return {key_of(image.storage, image.level), std::move(label)};
}

bool needs_alpha(const Draw& draw, int slot) {
    const Blending& blending = draw.context->blending[slot];
    const bool writes_one = draw.program && draw.program->facts.alpha_is_one && blending.replaces();
    return (blending.write_mask & 8) && !writes_one;
}

}  // namespace

Pass::Pass(const Event& event, TargetRef its_target, Kind its_kind)
    : kind(its_kind),
      context(event.context ? event.context->id : 0),
      target(std::move(its_target)),
      name(name_for(event, *target, kind)),
      first(event.origin),
      last(event.origin) {}

void Pass::touch(const Command& command, Aspects reads, Aspects writes, Aspects replaces) {
    const Aspects fresh = (reads | writes) & ~used;
    if (used == 0) held = command.defined | command.stale;
    first_read |= fresh & reads;
    defined |= fresh & command.defined;
    needed |= fresh & command.defined & ~replaces;
    used |= reads | writes;
    written |= writes;
    invalidated &= ~(reads | writes);
    last = command.origin;
}

void Pass::add(const Draw& draw) {
    const Context& gl = *draw.context;
    replaced |= draw.replaces & ~used;
    only_copies =
        draws == 0 && only_copies && (draw.replaces & kColors) && !(draw.writes & kDepthStencil) && draw.only_copies;
    touch(draw, draw.reads, draw.writes, draw.replaces);
    drawn |= draw.writes;
    read |= draw.reads;
    ++draws;
    if (draw.fills_viewport && !draw.is_partial() && !gl.uses_sample_coverage && !(draw.reads & kDepthStencil))
        ++fullscreen_draws;
    geometry_bytes += draw.geometry_bytes;
    vertices += uint64_t{draw.count} * draw.instances;
    viewports = viewports.united(gl.viewport.intersection(Rect::covering(target->size)));
    has_side_effects |= draw.has_side_effects();
    for (const int slot : SlotsOf(draw.writes & kColors & ~with_alpha)) {
        if (needs_alpha(draw, slot)) with_alpha |= aspect_of(slot);
    }
    for (const Sampled& sampled : draw.textures) {
        const Storage& texture = *sampled.texture;
        const auto is_known = [&](const Image& input) {
            return input.storage == texture.id && input.level == texture.base_level;
        };
        if (texture.was_rendered && std::none_of(inputs.begin(), inputs.end(), is_known))
            add_input(sampled_image_of(texture));
    }
}

void Pass::add(const Clear& clear) {
    const Aspects complete = clear.complete();
    const Aspects fresh = clear.requested & ~used;
    first_cleared |= fresh & complete;
    partly_cleared |= fresh & ~complete;
    if (clear.requested & ~complete & partly_cleared) partly_cleared_area = partly_cleared_area.united(clear.area);
    only_copies &= draws == 0;
    touch(clear, 0, clear.requested, complete);
}

void Pass::add(const Invalidate& invalidate) {
    if (invalidate.is_partial()) return;
    invalidated |= invalidate.aspects;
    held &= ~invalidate.aspects | used;
}

void Pass::add(const Blit& blit) {
    const Aspects replaces = blit.is_partial() ? 0 : blit.aspects;
    replaced |= replaces & ~used;
    only_copies &= draws == 0 && blit.is_one_to_one && replaces != 0;
    touch(blit, 0, blit.aspects, replaces);
    drawn |= blit.aspects;
    with_alpha |= blit.aspects & kColors;
    viewports = viewports.united(blit.area);
    for (const int slot : SlotsOf(blit.source_aspects)) add_input(blit.source->images[slot]);
}

void Pass::add_input(const Image& image) {
    const auto is_same = [&](const Image& input) { return input.is_same(image); };
    if (image && inputs.size() < kMaxInputs && std::none_of(inputs.begin(), inputs.end(), is_same))
        inputs.push_back(image);
}

Aspects Pass::planes_of(int slot) const {
    return slot < kColorSlots ? aspect_of(slot) : target->with_packed_halves(aspect_of(slot));
}

Aspects Pass::images() const {
    return target->has_packed_depth_stencil() ? target->attached & ~kStencil : target->attached;
}

uint64_t Pass::sample_bytes(int slot) const {
    const Image& image = target->images[slot];
    return pixels * image.format->bytes * image.layers * target->samples;
}

uint64_t Pass::load_bytes(int slot) const {
    return loaded & planes_of(slot) ? sample_bytes(slot) : 0;
}

uint64_t Pass::store_bytes(int slot) const {
    return (stored & planes_of(slot) ? sample_bytes(slot) : 0) +
           (resolved & planes_of(slot) ? sample_bytes(slot) / target->samples : 0);
}

PassUse Pass::use() const {
    PassUse pass{name, target->size, area, target->samples};
    pass.geometry_bytes = geometry_bytes;
    for (const Image& input : inputs) pass.inputs.push_back({target_name(input), input.bytes()});
    const Aspects shown = target->with_packed_halves(used | loaded | stored | resolved | cleared);
    for (const int slot : SlotsOf(images() & shown)) {
        const Image& image = target->images[slot];
        const Aspects planes = planes_of(slot);
        AttachmentUse& attachment = pass.attachments.emplace_back();
        attachment.slot = std::min(slot, AttachmentUse::kDepthStencil);
        attachment.format = {image.format->name, image.format->bytes * image.layers};
        attachment.load = loaded & planes;
        attachment.store = stored & planes;
        attachment.resolve = resolved & planes;
        attachment.clear = cleared & planes;
        attachment.target = target_name(resolved_into[slot] ? resolved_into[slot] : image);
        attachment.use_id = uses[slot].id;
    }
    return pass;
}

}  // namespace kachel::doctor
