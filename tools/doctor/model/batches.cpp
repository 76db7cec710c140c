#include "model/batches.h"

#include "model/mesa_driver.h"

namespace kachel::doctor {
namespace {

/// A driver moves a packed depth-stencil even for the half that is not attached.
Aspects attached_of(Aspects aspects, const Target& target) {
    const bool only_unattached = (aspects & kDepthStencil) != 0 && (aspects & kDepthStencil & target.attached) == 0;
    return (only_unattached ? aspects | kDepthStencil : aspects) & target.attached;
}

/// Mesa gives a renderbuffer of EXT_multisampled_render_to_texture all of its samples in memory.
Aspects resolved_on_tile(const Target& target) {
    Aspects aspects = 0;
    for (const int slot : SlotsOf(target.resolves_on_tile)) {
        if (target.images[slot].kind == Object::Kind::Texture) aspects |= aspect_of(slot);
    }
    return aspects;
}

void copy_decisions(const Batch& batch, Pass& pass) {
    const Target& target = *pass.target;
    const Aspects leaving = attached_of(batch.stores, target);
    pass.area = batch.area;
    pass.cleared = batch.cleared & target.attached;
    pass.loaded = attached_of(batch.loads, target);
    pass.resolved |= leaving & resolved_on_tile(target);
    pass.stored = leaving & ~resolved_on_tile(target);
}

}  // namespace

BatchSet Batches::of(const MesaDriver& driver) {
    BatchSet set = 0;
    for_each(open_, [&](const Batch& batch) { set |= batch.driver == &driver ? batch.bit() : 0; });
    return set;
}

Batch& Batches::open(MesaDriver& driver, CanvasRef canvas, int limit) {
    const BatchSet rivals = ~open_ == 0 ? open_ : of(driver);
    if (__builtin_popcountll(rivals) >= std::min(limit, kCapacity)) {
        Batch* oldest = &slots_[__builtin_ctzll(rivals)];
        for_each(rivals, [&](Batch& batch) { oldest = batch.last_used < oldest->last_used ? &batch : oldest; });
        submit(*oldest, Pass::Ending::Other);
    }
    const int slot = __builtin_ctzll(~open_);
    Batch& batch = slots_[slot];
    batch.self = {slot, ++serial_};
    batch.driver = &driver;
    batch.canvas = std::move(canvas);
    open_ |= batch.bit();
    touch(batch);
    return batch;
}

// A batch keeps no list of what it uses. Instead, a resource's bit is void if its slot was opened again since.
void Batches::forget_former_users(Resource& resource) {
    for_each(resource.users, [&](const Batch& batch) {
        if (batch.self.serial > resource.users_as_of) resource.users &= ~batch.bit();
    });
    resource.users &= open_;
    resource.users_as_of = serial_;
}

void Batches::seal(Batch& batch, Pass::Ending ending) const {
    if (batch.pass && !batch.is_sealed) {
        batch.pass->ending = ending;
        batch.pass->ended_by = cause.event->origin;
    }
    batch.is_sealed = true;
}

void Batches::submit(Batch& batch, Pass::Ending ending) {
    const BatchSet bit = batch.bit();
    for_each(open_, [&](Batch& other) { other.after &= ~bit; });
    submit(batch.after);
    seal(batch, ending);
    if (batch.pass && batch.driver->settle(batch)) {
        copy_decisions(batch, *batch.pass);
        passes_.on_pass(*batch.pass);
    }
    open_ &= ~bit;
    batch = {};
}

void Batches::submit(BatchSet set) {
    for_each(set, [&](Batch& batch) { submit(batch); });
}

void Batches::report(Pass& pass) const {
    pass.ended_by = cause.event->origin;
    passes_.on_pass(pass);
}

}  // namespace kachel::doctor
