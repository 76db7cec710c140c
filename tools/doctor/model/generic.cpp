#include "model/generic.h"

#include <algorithm>
#include <map>

namespace kachel::doctor {
namespace {

using Ending = Pass::Ending;

bool has_storage(const Target& target, Id storage) {
    return storage != 0 && std::any_of(target.images.begin(), target.images.end(),
                                       [&](const Image& image) { return image.storage == storage; });
}

class GenericModel : public Observer {
public:
    explicit GenericModel(PassObserver& passes) : passes_(passes) {}

    void on_draw(const Draw& draw) override {
        if (draw.reads == 0 && draw.writes == 0 && draw.target->size.empty()) return;
        Pass& pass = pass_for(draw);
        pass.add(draw);
        pass.area = pass.area.united(draw.area);
    }

    void on_clear(const Clear& clear) override {
        Pass& pass = pass_for(clear);
        pass.add(clear);
        pass.area = Rect::covering(clear.target->size);
    }

    void on_invalidate(const Invalidate& invalidate) override {
        Pass* pass = open_pass(invalidate);
        if (pass && pass->target->has_same_images(*invalidate.target)) pass->add(invalidate);
    }

    void on_blit(const Blit& blit) override {
        end(blit, Ending::Other);
        Pass pass(blit, blit.target, Pass::Kind::Blit);
        pass.add(blit);
        pass.area = blit.area;
        pass.held &= pass.target->with_packed_halves(blit.aspects) & ~pass.replaced;
        submit(pass, blit.origin, Ending::Other);
    }

    void on_target(const Event& event, const TargetRef& target) override {
        const Pass* pass = open_pass(event);
        if (pass && (pass->target->framebuffer != target->framebuffer || !pass->target->has_same_images(*target)))
            end(event, Ending::Rebind);
    }

    void on_transfer(const Transfer& transfer) override {
        if (const Pass* pass = open_pass(transfer)) {
            if (has_storage(*pass->target, transfer.source.storage)) {
                end(transfer, transfer.kind == Transfer::Kind::ReadBack ? Ending::ReadBack : Ending::Dependency);
            } else if (has_storage(*pass->target, transfer.destination.storage)) {
                end(transfer, Ending::Update);
            }
        }
        if (transfer.kind == Transfer::Kind::Copy && transfer.source)
            copy(transfer, Pass::Kind::Copy, transfer.source, transfer.destination, transfer.area);
        if (transfer.kind == Transfer::Kind::Mipmaps && transfer.storage->was_rendered) make_mipmaps(transfer);
    }

    void on_dispatch(const Dispatch& dispatch) override { end(dispatch, Ending::Dependency); }

    void on_synchronize(const Synchronize& event) override {
        using Kind = Synchronize::Kind;
        const Pass* pass = open_pass(event);
        // A fence submitted the work before it when it was made.
        if (!pass || event.kind == Kind::ClientWait || event.kind == Kind::Poll || event.kind == Kind::ServerWait)
            return;
        if (event.kind == Kind::QueryResult && event.query->ended.ordinal < pass->first.ordinal) return;
        if (event.origin.call == Call::glMemoryBarrierByRegion) return;
        end(event, event.kind == Kind::Swap ? Ending::Frame : Ending::Flush);
    }

    void on_destroy_context(const Context& context) override { end({&context}, Ending::Other); }

    void on_exit() override {
        for (auto& [context, pass] : open_) submit(pass, pass.last, Ending::Other);
        open_.clear();
    }

private:
    Pass* open_pass(const Event& event) {
        const auto found = open_.find(event.context->id);
        return found == open_.end() ? nullptr : &found->second;
    }

    Pass& pass_for(const Command& command) {
        Pass* pass = open_pass(command);
        if (pass && pass->target->has_same_images(*command.target)) return *pass;
        end(command, Ending::Rebind);
        return open_.try_emplace(command.context->id, command, command.target).first->second;
    }

    void end(const Event& event, Ending ending) {
        auto entry = open_.extract(event.context->id);
        if (entry) submit(entry.mapped(), event.origin, ending);
    }

    void submit(Pass& pass, const Origin& ended_by, Ending ending) {
        const Target& target = *pass.target;
        pass.ending = ending;
        pass.ended_by = ended_by;
        pass.cleared = pass.first_cleared;
        pass.loaded = pass.held & ~pass.cleared;
        const Aspects kept = target.with_packed_halves(pass.written) & ~pass.invalidated;
        const bool is_surface = target.name == 0 && target.samples > 1;
        pass.resolved = kept & (is_surface ? target.attached : target.resolves_on_tile);
        pass.stored = kept & ~pass.resolved;
        passes_.on_pass(pass);
    }

    void copy(const Event& event, Pass::Kind kind, const Image& source, const Image& destination, Rect area) {
        Pass pass(event, target_of(destination, depth_stencil_of(*destination.format) ? 0 : aspect_of(0)), kind);
        pass.add_input(source);
        pass.area = area;
        pass.only_copies = false;
        pass.used = pass.written = pass.drawn = pass.target->attached;
        submit(pass, event.origin, Ending::Other);
    }

    void make_mipmaps(const Transfer& transfer) {
        Image source = transfer.source;
        while (Image next = source.level < transfer.storage->max_level ? image_of(*transfer.storage, source.level + 1)
                                                                       : Image{}) {
            next.layers = transfer.storage->levels[next.level].layers;
            copy(transfer, Pass::Kind::Mipmap, source, next, Rect::covering(next.size));
            source = next;
        }
    }

    PassObserver& passes_;
    std::map<Id, Pass> open_;  ///< By context.
};

}  // namespace

std::unique_ptr<Observer> make_generic_model(PassObserver& passes) {
    return std::make_unique<GenericModel>(passes);
}

}  // namespace kachel::doctor
