#pragma once

#include <optional>

#include "model/pass.h"
#include "model/resource.h"

namespace kachel::doctor {

class MesaDriver;

/// Commands that a driver has gathered for one pass, and not yet submitted.
struct Batch {
    BatchSet bit() const { return BatchSet{1} << self.slot; }

    BatchRef self;
    MesaDriver* driver = nullptr;
    CanvasRef canvas;
    std::optional<Pass> pass;  ///< None until there is something to submit.
    uint64_t last_used = 0;
    BatchSet after = 0;      ///< Those to submit before it.
    bool is_sealed = false;  ///< It takes no more commands, and its pass has its ending.

    uint32_t draws = 0;
    Rect area;
    Aspects cleared = 0;
    Aspects drawn = 0;
    Aspects undefined = 0;  ///< What memory holds of them does not matter.
    Aspects loads = 0;
    Aspects stores = 0;
    bool writes = false;  ///< Any resource, even one that is then not stored.
    bool counts_samples = false;
    Id first_fence = 0, last_fence = 0;
};

/// The open batches of all of a process's contexts, and which resources each uses.
class Batches {
public:
    /// The call being handled, and the ending that it gives to the passes that it submits.
    struct Cause {
        const Event* event = nullptr;
        Pass::Ending ending = Pass::Ending::Other;
        bool is_drawing = false;  ///< To the bound framebuffer.
    };

    explicit Batches(PassObserver& passes) : passes_(passes) {}

    Batch* find(BatchRef ref) {
        Batch& batch = slots_[ref.slot];
        return ref.serial != 0 && batch.self.serial == ref.serial ? &batch : nullptr;
    }
    /// In the order of their slots. `visit` may submit any batch.
    template <class Visit>
    void for_each(BatchSet set, Visit visit) {
        for (; (set &= open_) != 0; set &= set - 1) visit(slots_[__builtin_ctzll(set)]);
    }
    BatchSet all() const { return open_; }
    BatchSet of(const MesaDriver& driver);

    /// Submits the driver's least recently used first, if it has `limit` open.
    Batch& open(MesaDriver& driver, CanvasRef canvas, int limit);
    void touch(Batch& batch) { batch.last_used = ++clock_; }
    Pass& pass_of(Batch& batch, Pass::Kind kind = Pass::Kind::Draws) const {
        return batch.pass ? *batch.pass : batch.pass.emplace(*cause.event, batch.canvas->target, kind);
    }

    BatchSet users_of(Resource& resource) {
        if (resource.users_as_of != serial_) forget_former_users(resource);
        return resource.users & open_;
    }
    void add_user(Resource& resource, const Batch& batch) { resource.users = users_of(resource) | batch.bit(); }

    void seal(Batch& batch, Pass::Ending ending) const;
    void submit(Batch& batch) { submit(batch, cause.ending); }
    void submit(Batch& batch, Pass::Ending ending);
    void submit(BatchSet set);
    /// For work that never waits in a batch.
    void report(Pass& pass) const;

    Cause cause;

private:
    static constexpr int kCapacity = 64;

    void forget_former_users(Resource& resource);

    PassObserver& passes_;
    std::array<Batch, kCapacity> slots_;
    BatchSet open_ = 0;
    uint64_t serial_ = 0;
    uint64_t clock_ = 0;
};

}  // namespace kachel::doctor
