#include "model/mesa_driver.h"

namespace kachel::doctor {

Primitives Primitives::quad(Aspects aspects, Rect area) {
    return {Aspects(aspects & kDepthStencil), aspects, area};
}

void MesaDriver::bind(CanvasRef canvas) {
    if (!bound_ || !canvas || !bound_->has_same_views(*canvas)) current_ = {};
    bound_ = std::move(canvas);
}

Batch& MesaDriver::draw_copy(const Copy& copy, bool as_color) {
    Canvas canvas = copy.canvas();
    Aspects aspects = copy.aspects;
    if (as_color) {
        aspects = canvas.colors = aspect_of(*SlotsOf(aspects));
        canvas.has_depth_stencil = false;
    }
    // The quad's viewport is the whole image, so only a scissor keeps it from visiting every tile.
    const Rect area = copy.is_clipped ? copy.to : Rect::covering(canvas.target->size);
    Primitives quad = Primitives::quad(aspects, area);
    if (as_color) quad.tests = 0;
    quad.samples_textures = true;

    const CanvasRef former_canvas = bound_;
    const std::vector<Resource*> former_textures = textures_;
    textures_.resize(std::max<size_t>(textures_.size(), 1));
    textures_[0] = copy.source.resource.get();
    bind(std::make_shared<const Canvas>(std::move(canvas)));
    Batch& batch = draw(quad);
    copy.describe(*batches_.cause.event, batches_.pass_of(batch, copy.kind));
    bind(former_canvas);
    textures_ = former_textures;
    return batch;
}

bool MesaDriver::can_draw_from(const GlFormat& format) const {
    using Kind = GlFormat::Kind;
    return transfers_by_drawing() && format.kind != Kind::Compressed && format.kind != Kind::DepthStencil;
}

void MesaDriver::read_back(const View& source, Rect /*area*/) {
    submit_writer(*source.resource);
}

void MesaDriver::copy_memory(const Copy& copy) {
    read_back(copy.source, copy.from);
    upload(copy.destination, copy.to);
}

void MesaDriver::make_mipmaps(const std::vector<Copy>& levels) {
    for (const Copy& level : levels) blit(level);
}

void MesaDriver::dispatch(Span<Resource* const> inputs, Span<Resource* const> outputs) {
    for (Resource* input : inputs) submit_writer(*input);
    for (Resource* output : outputs) submit_users(*output);
}

void MesaDriver::submit_writer(Resource& resource) {
    if (Batch* writer = writer_of(resource)) batches_.submit(*writer);
}

void MesaDriver::submit_users(Resource& resource, const Batch* spared) {
    if (writer_of(resource) != spared) submit_writer(resource);
    batches_.for_each(batches_.users_of(resource), [&](Batch& user) {
        if (user.driver == this && &user != spared) batches_.submit(user);
    });
}

Batch& MesaDriver::make_current(Batch& batch) {
    current_ = batch.self;
    blend_state_ = depth_stencil_state_ = 0;
    return batch;
}

Batch* MesaDriver::find_open(bool (Canvas::*matches)(const Canvas&) const) const {
    Batch* found = nullptr;
    batches_.for_each(batches_.all(), [&](Batch& batch) {
        if (batch.driver == this && !batch.is_sealed && ((*batch.canvas).*matches)(*bound_)) found = &batch;
    });
    return found;
}

void MesaDriver::displace(Batch& writer) {
    batches_.submit(writer, batches_.cause.is_drawing ? Pass::Ending::Rebind : batches_.cause.ending);
}

void MesaDriver::report_untiled(const Copy& copy) const {
    Pass pass(*batches_.cause.event, copy.canvas().target, copy.kind);
    copy.describe(*batches_.cause.event, pass);
    pass.name += " (untiled)";
    pass.area = copy.to;
    pass.stored = copy.aspects;
    batches_.report(pass);
}

}  // namespace kachel::doctor
