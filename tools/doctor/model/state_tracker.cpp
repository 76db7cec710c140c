#include "model/state_tracker.h"

#include <algorithm>

#include "model/transfers.h"

namespace kachel::doctor {
namespace {

using Ending = Pass::Ending;

uint64_t blend_state_of(const Context& context, Aspects colors) {
    uint64_t state = 1;
    for (const int slot : SlotsOf(colors)) {
        const Blending& blending = context.blending[slot];
        state = state * 257 + slot * 16 + blending.write_mask;
        if (!blending.is_enabled) continue;
        state = key_of(state, blending.source_color, blending.destination_color, blending.source_alpha,
                       blending.destination_alpha, blending.color_equation, blending.alpha_equation);
    }
    return state;
}

uint64_t with_stencil(uint64_t state, const StencilFace& face) {
    return key_of(state, face.compare, face.fail, face.depth_fail, face.pass, face.read_mask, face.write_mask);
}

Primitives primitives_of(const Draw& draw) {
    const Context& context = *draw.context;
    const Target& target = *draw.target;
    Primitives primitives;
    for (const int slot : SlotsOf(target.draw_buffers)) {
        if (context.blending[slot].write_mask != 0) primitives.writes |= aspect_of(slot);
    }
    primitives.blend_state = blend_state_of(context, primitives.writes);
    primitives.depth_stencil_state = 1;
    if (context.tests_depth && (target.attached & kDepth)) {
        const bool writes = context.writes_depth && context.depth_compare != GL_EQUAL;
        primitives.tests |= kDepth;
        primitives.writes |= writes ? kDepth : 0;
        primitives.depth_stencil_state = uint64_t{context.depth_compare} * 2 + (writes ? 1 : 0);
    }
    if (context.tests_stencil && (target.attached & kStencil)) {
        primitives.tests |= kStencil;
        for (const StencilFace& face : context.stencil) {
            primitives.writes |= face.write_mask != 0 ? kStencil : 0;
            primitives.depth_stencil_state = with_stencil(primitives.depth_stencil_state, face);
        }
    }
    primitives.area = draw.area;
    primitives.is_discarded = context.discards_primitives;
    primitives.buffers = draw.buffers;
    return primitives;
}

/// Mesa passes an invalidate on only if it frees a whole resource.
Aspects honoured_aspects(const Invalidate& invalidate) {
    if (invalidate.origin.call == Call::glInvalidateSubFramebuffer) return 0;
    const Target& target = *invalidate.target;
    Aspects aspects = invalidate.aspects;
    if (target.has_packed_depth_stencil() && (aspects & kDepthStencil) != kDepthStencil) aspects &= kColors;
    // It takes GL_COLOR for the back buffer, which a pbuffer lacks.
    if (target.images[0].kind == Object::Kind::Surface && !target.images[0].is_window) aspects &= kDepthStencil;
    return aspects;
}

/// Those of `aspects` that are the same images in both.
Aspects shared_aspects(const Target& a, const Target& b, Aspects aspects) {
    Aspects shared = 0;
    for (const int slot : SlotsOf(aspects & a.attached & b.attached)) {
        if (a.images[slot].is_same(b.images[slot])) shared |= aspect_of(slot);
    }
    return shared;
}

}  // namespace

void StateTracker::on_draw(const Draw& draw) {
    MesaDriver& driver = begin(draw, Ending::Dependency, true);
    validate(draw.target);
    if (!draw.is_indirect && (draw.count == 0 || draw.instances == 0)) return;
    gather(draw);
    Primitives primitives = primitives_of(draw);
    primitives.samples_textures = !inputs_.empty();
    if (primitives.samples_textures) driver.textures().swap(inputs_);
    primitives.outputs = outputs_;
    Batch& batch = driver.draw(primitives);
    batch.counts_samples |= draw.context->is_querying_samples;
    batches_.pass_of(batch).add(draw);
}

void StateTracker::on_clear(const Clear& clear) {
    MesaDriver& driver = begin(clear, Ending::Dependency, true);
    validate(clear.target);
    // What the scissor or a mask holds back is drawn as a quad, whose viewport is the whole target.
    Aspects drawn = clear.requested & ~clear.complete();
    if (drawn & kDepthStencil) drawn |= clear.requested & kDepthStencil;

    Batch* batch = nullptr;
    if (clear.requested != drawn) {
        batch = &driver.clear(clear.requested & ~drawn);
        batches_.pass_of(*batch);
    }
    if (drawn != 0) batch = &driver.draw(Primitives::quad(drawn, Rect::covering(clear.target->size)));
    if (batch) batches_.pass_of(*batch).add(clear);
}

void StateTracker::on_invalidate(const Invalidate& invalidate) {
    MesaDriver& driver = begin(invalidate, Ending::Other);
    batches_.for_each(batches_.of(driver), [&](Batch& batch) {
        if (!batch.pass) return;
        Invalidate part = invalidate;
        part.aspects = shared_aspects(*batch.pass->target, *invalidate.target, invalidate.aspects);
        if (part.aspects != 0) batch.pass->add(part);
    });
    for (const int slot : SlotsOf(honoured_aspects(invalidate))) {
        Resource& resource = *resources_.view_of(invalidate.target->images[slot]).resource;
        if (resource.is_whole()) driver.invalidate(resource);
    }
}

void StateTracker::on_blit(const Blit& blit) {
    Transfers(begin(blit, Ending::Dependency), resources_).blit(blit);
}

void StateTracker::on_target(const Event& event, const TargetRef& target) {
    begin(event, Ending::Other);
    client_->target = target;
    if (target) canvas_of(target);  // A texture that is detached and attached again gets a new view.
}

void StateTracker::on_transfer(const Transfer& transfer) {
    using Kind = Transfer::Kind;
    if (!transfer.context) return;
    const bool is_update = transfer.kind == Kind::Allocate || transfer.kind == Kind::Upload;
    const bool is_read_back = transfer.kind == Kind::ReadBack;
    Transfers transfers(begin(transfer, is_update      ? Ending::Update
                                        : is_read_back ? Ending::ReadBack
                                                       : Ending::Dependency),
                        resources_);
    if (is_read_back && client_->target) validate(client_->target);
    transfers.carry_out(transfer);
}

void StateTracker::on_buffer(const BufferAccess& access) {
    Transfers(begin(access, Ending::Update), resources_).access(access);
}

void StateTracker::on_dispatch(const Dispatch& dispatch) {
    MesaDriver& driver = begin(dispatch, Ending::Dependency);
    gather(dispatch);
    driver.dispatch(inputs_, outputs_);
    for (Resource* output : outputs_) output->levels_with_data = ~0U;
}

void StateTracker::on_synchronize(const Synchronize& synchronize) {
    using Kind = Synchronize::Kind;
    MesaDriver& driver = begin(synchronize, synchronize.kind == Kind::Swap ? Ending::Frame : Ending::Flush);
    const auto submit_if = [&](auto is_awaited) {
        batches_.for_each(batches_.of(driver), [&](Batch& batch) {
            if (is_awaited(batch)) batches_.submit(batch);
        });
    };
    switch (synchronize.kind) {
        case Kind::Flush: return driver.flush();
        case Kind::Barrier: return driver.barrier(synchronize.bits);
        case Kind::Fence:
            if (synchronize.origin.call != Call::glFenceSync || !synchronize.sync || is_shared(*client_)) break;
            return driver.deferrable_fence(synchronize.sync->id);
        case Kind::ClientWait:
        case Kind::Poll:
        case Kind::ServerWait:
            return submit_if([sync = synchronize.sync](const Batch& batch) {
                return sync && batch.first_fence <= sync->id && sync->id <= batch.last_fence;
            });
        case Kind::QueryResult:
            return submit_if([query = synchronize.query](const Batch& batch) {
                return query && batch.counts_samples && batch.pass->first.ordinal < query->ended.ordinal;
            });
        case Kind::Swap:
            if (synchronize.surface && synchronize.surface->images[0].is_window) present(*synchronize.surface);
            break;
        case Kind::Finish:
        case Kind::Release: break;
    }
    driver.finish();
}

void StateTracker::on_destroy(const Object& object) {
    if (object.kind == Object::Kind::Framebuffer) {
        for (auto& [id, client] : clients_) client.canvases.erase(object.id);
    }
    const std::shared_ptr<Resource> resource = resources_.remove(object.id);
    if (!resource) return;
    for (auto& [id, client] : clients_) {
        std::vector<Resource*>& textures = client.driver->textures();
        textures.erase(std::remove(textures.begin(), textures.end(), resource.get()), textures.end());
    }
    // The driver would keep it until the next flush, but nothing more can be drawn in it.
    begin_unattributed(Ending::Other);
    Batch* writer = batches_.find(resource->writer);
    if (writer && writer->canvas->aspects_of(*resource) != 0) batches_.submit(*writer);
}

void StateTracker::on_destroy_context(const Context& context) {
    const auto found = clients_.find(context.id);
    if (found == clients_.end()) return;
    begin_unattributed(Ending::Other);
    found->second.driver->finish();
    clients_.erase(found);
    if (client_id_ == context.id) {
        client_ = nullptr;
        client_id_ = 0;
    }
}

void StateTracker::on_frame_end(const FrameEnd& end) {
    last_.origin = end.origin;
    begin_unattributed(Ending::Frame);
    if (client_) client_->driver->finish();
}

void StateTracker::on_exit() {
    begin_unattributed(Ending::Other);
    batches_.submit(batches_.all());
}

MesaDriver& StateTracker::begin(const Event& event, Ending ending, bool is_drawing) {
    if (event.context->id != client_id_) {
        client_id_ = event.context->id;
        client_ = &clients_[client_id_];
        client_->share_group = event.context->share_group;
        if (!client_->driver) client_->driver = make_driver_(batches_, resources_);
    }
    last_.origin = event.origin;
    batches_.cause = {&event, ending, is_drawing};
    return *client_->driver;
}

void StateTracker::begin_unattributed(Ending ending) {
    batches_.cause = {&last_, ending};
}

CanvasRef StateTracker::canvas_of(const TargetRef& target) {
    CanvasRef& known = client_->canvases[target->framebuffer];
    if (known && known->target == target) return known;

    Canvas canvas{target, {}, target->draw_buffers, (target->attached & kDepthStencil) != 0};
    for (const int slot : SlotsOf(target->attached)) {
        View& view = canvas.views[slot] = resources_.view_of(target->images[slot]);
        if (view.image.kind != Object::Kind::Texture) continue;
        const bool is_kept = known && known->views[slot].image.is_same(view.image);
        view.serial = is_kept ? known->views[slot].serial : ++views_;
    }
    const View depth_stencil = canvas.views[target->attached & kDepth ? kDepthSlot : kStencilSlot];
    canvas.views[kDepthSlot] = canvas.views[kStencilSlot] = depth_stencil;
    return known = std::make_shared<const Canvas>(std::move(canvas));
}

void StateTracker::validate(const TargetRef& target) {
    MesaDriver& driver = *client_->driver;
    if (!driver.bound() || driver.bound()->target != target) driver.bind(canvas_of(target));
}

void StateTracker::gather(const Bindings& bindings) {
    inputs_.clear();
    outputs_.clear();
    for (const Sampled& sampled : bindings.textures) inputs_.push_back(&resources_[sampled.texture->id]);
    for (const Context::ImageUnit* unit : bindings.images) {
        if (unit->texture)
            (unit->access == GL_READ_ONLY ? inputs_ : outputs_).push_back(&resources_[unit->texture->id]);
    }
    for (const Buffer* buffer : bindings.storage_buffers) outputs_.push_back(&resources_[buffer->id]);
}

// The samples are resolved first, so a driver that submits their pass to do it has stored the depth already.
void StateTracker::present(const Target& window) {
    MesaDriver& driver = *client_->driver;
    if (window.samples > 1) Transfers(driver, resources_).resolve_window(window.images[0]);
    if (window.attached & kDepthStencil) {
        driver.invalidate(resources_[window.images[*SlotsOf(window.attached & kDepthStencil)].storage]);
    }
}

bool StateTracker::is_shared(const Client& client) const {
    const auto shares = [&](const auto& other) { return other.second.share_group == client.share_group; };
    return std::count_if(clients_.begin(), clients_.end(), shares) > 1;
}

}  // namespace kachel::doctor
