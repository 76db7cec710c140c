#include "model/copy.h"

namespace kachel::doctor {

Copy Copy::between(View source, Rect from, View destination, Rect to, Pass::Kind kind) {
    const Aspects depth_stencil = depth_stencil_of(*destination.image.format);
    const Aspects aspects = depth_stencil != 0 ? depth_stencil : aspect_of(0);
    return {std::move(source), std::move(destination), from, to, aspects, kind};
}

Copy Copy::from_staging(const View& destination, Rect area, const GlFormat& format) {
    return between(View::staging(area.size(), format), Rect::covering(area.size()), destination, area);
}

Copy Copy::to_staging(const View& source, Rect area, const GlFormat& format) {
    return between(source, area, View::staging(area.size(), format), Rect::covering(area.size()));
}

Copy Copy::of(Aspects some) const {
    Copy part = *this;
    part.aspects &= some;
    return part;
}

Canvas Copy::canvas() const {
    const std::shared_ptr<Target> target = target_of(destination.image, aspects);
    if (blit) {
        target->framebuffer = blit->target->framebuffer;
        target->name = blit->target->name;
        target->label = blit->target->label;
    }
    Canvas canvas{target, {}, target->draw_buffers, !is_color()};
    for (const int slot : SlotsOf(is_color() ? aspects : kDepthStencil)) {
        canvas.views[slot] = {destination.image, destination.resource, Canvas::kTemporary};
    }
    return canvas;
}

void Copy::describe(const Event& event, Pass& pass) const {
    Blit part;
    static_cast<Event&>(part) = event;
    part.target = pass.target;
    part.area = to;
    // A copy to a part of an image is taken to keep the rest for a reason.
    part.defined = blit ? blit->defined : fills_destination() ? 0 : aspects;
    Image read = source.image;
    if (fills_destination()) read.size = from.size();  // A partial pass is priced by its share of its inputs already.
    part.source = target_of(read, aspects);
    part.source_area = from;
    part.source_aspects = part.aspects = aspects;
    part.is_one_to_one = blit ? blit->is_one_to_one : from == to;
    pass.add(part);
}

}  // namespace kachel::doctor
