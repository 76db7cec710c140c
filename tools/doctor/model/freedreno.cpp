// Adreno 6xx and 7xx, as Mesa 25.0 drives them when it renders in tiles. It decides a load at the first draw, from
// whether the resource holds anything, and it has a 2D engine for most copies.

#include "model/mesa_driver.h"

namespace kachel::doctor {
namespace {

constexpr int kBatchLimit = 32;
constexpr uint32_t kDrawLimit = 100'000;
constexpr int kNarrowestTiledImage = 16;

bool is_tiled(const Resource& resource) {
    return resource.size.width >= kNarrowestTiledImage || resource.format->kind == GlFormat::Kind::DepthStencil;
}

bool has_24_bit_depth(const GlFormat& format) {
    return format.sized == GL_DEPTH24_STENCIL8 || format.sized == GL_DEPTH_COMPONENT24;
}

/// Whether the channels that both have are alike, apart from an sRGB encoding.
bool has_same_channels(const GlFormat& a, const GlFormat& b) {
    const auto has_bytes = [](const GlFormat& format) {
        return format.sized == GL_R8 || format.sized == GL_RG8 || format.sized == GL_RGB8 || format.sized == GL_RGBA8 ||
               format.sized == GL_BGRA8_EXT || format.kind == GlFormat::Kind::Srgb;
    };
    // Padding does not count as alpha.
    return a.sized == b.sized ||
           (has_bytes(a) && has_bytes(b) && (a.channels == b.channels || std::min(a.channels, b.channels) < 3));
}

bool suits_2d_engine(const Copy& copy) {
    return !copy.is_multisampled() && !copy.is_swizzled && !has_24_bit_depth(*copy.source.resource->format) &&
           has_same_channels(*copy.source.image.format, *copy.destination.image.format);
}

/// If by then only one half of a depth-stencil is cleared, the other is loaded.
void lay_out_tile_memory(Batch& batch) {
    if ((batch.cleared & kDepthStencil) && batch.canvas->resource(kDepthSlot).format->is_packed()) {
        batch.loads |= kDepthStencil & ~batch.cleared;
    }
}

class Freedreno final : public MesaDriver {
public:
    using MesaDriver::MesaDriver;

    Batch& draw(const Primitives& primitives) override {
        if (batch().draws > kDrawLimit) batches().submit(batch(), Pass::Ending::Other);
        Batch& open = record([&](Batch& candidate) { track_draw(primitives, candidate); });
        if (open.draws++ == 0) lay_out_tile_memory(open);
        open.area = open.area.united(primitives.area);
        return open;
    }

    Batch& clear(Aspects aspects) override {
        Batch& open = record([&](Batch& candidate) {
            candidate.cleared |= aspects;
            candidate.undefined |= aspects & ~candidate.loads;
            candidate.stores |= aspects;
            for (const int slot : SlotsOf(aspects)) write(bound()->resource(slot), candidate);
        });
        open.area = Rect::covering(bound()->target->size);
        return bound()->target->samples > 1 ? draw(Primitives::quad(aspects, open.area)) : open;
    }

    void invalidate(Resource& resource) override {
        if (Batch* writer = batches().find(resource.writer)) {
            const Aspects aspects = writer->canvas->aspects_of(resource);
            writer->stores &= ~aspects;
            if (aspects != 0) forget_depth_stencil_state();
            if (aspects & kColors) tracks_colors_ = true;
        }
        resource.levels_with_data = 0;
    }

    void blit(const Copy& copy) override {
        if (copy.aspects == kDepthStencil && copy.destination.resource->has_separate_stencil()) {
            blit(copy.of(kDepth));
            blit(copy.of(kStencil));
        } else if (suits_2d_engine(copy)) {
            submit_writer(*copy.source.resource);
            write_outside_batches(*copy.destination.resource);
            report_untiled(copy);
        } else {
            blit_by_drawing(copy);
        }
    }

    void upload(const View& destination, Rect area) override {
        Resource& resource = *destination.resource;
        if (has_24_bit_depth(*resource.format)) {
            blit(Copy::from_staging(destination, area, *resource.format));
            return;
        }
        if (!is_tiled(resource) && area == Rect::covering(destination.image.size)) {
            // Those that read it keep the old memory.
            submit_writer(resource);
            resource.users = 0;
        }
        write_outside_batches(resource);
    }

    void read_back(const View& source, Rect /*area*/) override {
        if (source.resource->levels_with_data != 0) submit_writer(*source.resource);
    }

    void copy_memory(const Copy& copy) override { blit(copy); }

    void write_buffer(Resource& buffer, const BufferWrite& write) override {
        if (write.begin >= buffer.written_end || write.end <= buffer.written_begin) return;
        if (write.discards_range) {
            buffer.users = 0;  // The driver copies the rest to new memory.
        } else {
            submit_users(buffer);
        }
    }

    void flush() override {
        // It takes a fence with no work after it for proof that there is nothing to submit.
        if (!is_fenced_) finish();
    }

    void finish() override {
        if (Batch* last = gather()) batches().submit(*last);
    }

    void barrier(GLbitfield /*bits*/) override {}

    void deferrable_fence(Id sync) override {
        Batch* last = gather();
        if (!last) return;
        if (last->first_fence == 0) last->first_fence = sync;
        last->last_fence = sync;
        is_fenced_ = true;
    }

    bool settle(Batch& batch) override {
        // Only what it writes keeps a batch alive once another framebuffer is bound.
        if (!batch.writes && &batch != current()) return false;
        lay_out_tile_memory(batch);
        return true;
    }

private:
    Batch& batch() {
        if (Batch* open = current()) return *open;
        tracks_colors_ = true;
        Batch* open = find_open(&Canvas::has_same_memory);
        return make_current(open ? *open : batches().open(*this, bound(), kBatchLimit));
    }

    /// `track` notes what a command uses. That may call for other batches to be submitted, and those may have to follow
    /// the command's own batch, in which case the command starts another.
    template <class Track>
    Batch& record(Track track) {
        do {
            track(batch());
            batches().for_each(std::exchange(displaced_, 0), [&](Batch& writer) { displace(writer); });
            if (awaited_ != 0) batches().submit(std::exchange(awaited_, 0));
        } while (!current());
        is_fenced_ = false;
        batches().touch(*current());
        return *current();
    }

    void track_draw(const Primitives& primitives, Batch& open) {
        Aspects needed = 0;
        if (depth_stencil_changes(primitives)) {
            if (primitives.tests & kDepth) needed |= use(kDepthSlot, (primitives.writes & kDepth) != 0, open);
            if (primitives.tests & kStencil) needed |= use(kStencilSlot, true, open);
        }
        if (std::exchange(tracks_colors_, false)) {
            for (const int slot : SlotsOf(bound()->colors)) needed |= use(slot, true, open);
        }
        open.loads |= needed & ~open.undefined;
        for (Resource* texture : textures()) read(*texture, open);
        for (Resource* output : primitives.outputs) write(*output, open);
        note_reads(open, primitives.buffers);
    }

    /// Returns the aspects that the use needs from memory.
    Aspects use(int slot, bool writes, Batch& open) {
        Resource& resource = bound()->resource(slot);
        const bool has_data = resource.levels_with_data != 0;
        if (!has_data) open.undefined |= aspect_of(slot);
        if (writes) {
            open.stores |= aspect_of(slot);
            write(resource, open);
        } else {
            read(resource, open);
        }
        const bool is_packed = resource.format->sized == GL_DEPTH24_STENCIL8 && bound()->has_depth_stencil;
        return !has_data ? 0 : is_packed ? kDepthStencil : aspect_of(slot);
    }

    void read(Resource& resource, const Batch& reader) {
        const Batch* writer = writer_of(resource);
        if (writer && writer != &reader) awaited_ |= writer->bit();
        batches().add_user(resource, reader);
    }

    /// Batches that read the resource are not submitted yet, but take no more commands.
    void write(Resource& resource, Batch& writer) {
        const Batch* former = writer_of(resource);
        if (former && former != &writer) displaced_ |= former->bit();
        batches().for_each(batches().users_of(resource) & ~writer.bit() & ~displaced_, [&](Batch& reader) {
            if (reader.driver != this) return;
            batches().seal(reader, batches().cause.ending);
            writer.after |= reader.bit();
        });
        resource.levels_with_data = 1;
        resource.writer = writer.self;
        writer.writes = true;
        batches().add_user(resource, writer);
    }

    void write_outside_batches(Resource& resource) {
        submit_users(resource);
        resource.levels_with_data = 1;
        is_fenced_ = false;
    }

    void blit_by_drawing(const Copy& copy) {
        Resource& destination = *copy.destination.resource;
        // A blit of the program's is subject to conditional rendering, so the driver does not count on it.
        if (!copy.blit && copy.fills_destination() && destination.is_whole()) invalidate(destination);
        if (copy.source.resource == copy.destination.resource) flush();
        batches().submit(draw_copy(copy, !copy.is_color()), Pass::Ending::Other);
    }

    /// Makes the batch that was drawn to last follow all the others, and returns it.
    Batch* gather() {
        const BatchSet mine = batches().of(*this);
        Batch* last = nullptr;
        BatchSet awaited = 0;
        batches().for_each(mine, [&](const Batch& each) { awaited |= each.after; });
        batches().for_each((mine & ~awaited) != 0 ? mine & ~awaited : mine, [&](Batch& each) {
            if (!last || each.last_used > last->last_used) last = &each;
        });
        if (last) last->after |= mine & ~last->bit();
        return last;
    }

    bool tracks_colors_ = true;
    bool is_fenced_ = false;
    /// The writers of what the command in hand writes, and of what it reads.
    BatchSet displaced_ = 0, awaited_ = 0;
};

}  // namespace

std::unique_ptr<MesaDriver> make_freedreno(Batches& batches, Resources& resources) {
    return std::make_unique<Freedreno>(batches, resources);
}

}  // namespace kachel::doctor
