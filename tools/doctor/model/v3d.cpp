// VideoCore VI, as Mesa 25.0 drives it. It decides loads and stores at each draw, and can make a blit a second store
// of the pass that drew its source.

#include "model/mesa_driver.h"

namespace kachel::doctor {
namespace {

constexpr int kNoLimit = 1 << 30;

bool has_32_bit_floats(const GlFormat& format) {
    return format.kind == GlFormat::Kind::Float && format.bytes == 4 * format.channels;
}

/// Whether the tile buffer averages it, and the texture formatting unit filters it.
bool can_filter(const GlFormat& format) {
    return format.kind != GlFormat::Kind::Integer && !has_32_bit_floats(format);
}

/// Of a pass with one target.
Size tile_size(const GlFormat& format, bool is_multisampled) {
    const bool has_wide_pixels = format.kind == GlFormat::Kind::Srgb || format.sized == GL_RGB10_A2 ||
                                 format.sized == GL_R11F_G11F_B10F || format.bytes == 8;
    const int halvings = (is_multisampled ? 2 : 0) + (format.bytes > 8 ? 2 : has_wide_pixels ? 1 : 0);
    return {64 >> (halvings / 2), 64 >> ((halvings + 1) / 2)};
}

GLenum tile_format(const GlFormat& format) {
    return format.sized == GL_RGB8 || format.sized == GL_BGRA8_EXT ? GL_RGBA8 : format.sized;
}

/// Whether loading a tile from the source and storing it to the destination would do.
bool suits_tile_buffer(const Copy& copy) {
    const Image& source = copy.source.image;
    const Image& destination = copy.destination.image;
    return !copy.is_clipped && !copy.is_swizzled && !copy.is_flipped && copy.from == copy.to &&
           tile_format(*source.format) == tile_format(*destination.format) &&
           (source.samples <= destination.samples || !copy.is_color() || can_filter(*source.format));
}

bool is_tile_aligned(const Copy& copy) {
    const Size tile = tile_size(*copy.destination.image.format, copy.is_multisampled());
    const Size size = copy.destination.image.size;
    const auto is_aligned = [](int start, int length, int side, int end) {
        return start % side == 0 && (length % side == 0 || start + length == end);
    };
    return is_aligned(copy.to.x, copy.to.width, tile.width, size.width) &&
           is_aligned(copy.to.y, copy.to.height, tile.height, size.height);
}

bool suits_formatting_unit(const Copy& copy) {
    const Resource& source = *copy.source.resource;
    const Resource& destination = *copy.destination.resource;
    return copy.is_color() && !copy.is_flipped && !copy.is_swizzled && copy.fills_destination() &&
           copy.from == copy.to && tile_format(*source.format) == tile_format(*destination.format) &&
           source.samples == destination.samples && source.is_plain_2d && destination.is_plain_2d;
}

void note_written(Resource& resource, Aspects aspects) {
    resource.has_stencil_data |= (aspects & kStencil) != 0;
    if (aspects != kStencil || !resource.has_separate_stencil()) resource.levels_with_data = 1;
}

/// Those that a job need not load. Only the first to ask learns of an invalidate.
Aspects take_undefined(Resource& resource) {
    constexpr Aspects kAll = kColors | kDepthStencil;
    if (resource.has_separate_stencil()) {
        // The driver looks for the invalidate on the stencil, where it never is.
        return (resource.levels_with_data == 0 ? kDepth : 0) | (resource.has_stencil_data ? 0 : kStencil);
    }
    return std::exchange(resource.is_invalidated, false) || resource.levels_with_data == 0 ? kAll : 0;
}

class V3d final : public MesaDriver {
public:
    using MesaDriver::MesaDriver;

    Batch& draw(const Primitives& primitives) override {
        for (Resource* texture : textures()) {
            if (writer_of(*texture) != current()) submit_writer(*texture);
        }
        for (Resource* output : primitives.outputs) submit_users(*output, current());
        Batch& job = batch();
        if (primitives.samples_textures) {
            for (Resource* texture : textures()) batches().add_user(*texture, job);
        }
        for (Resource* output : primitives.outputs) take(*output, job);
        note_reads(job, primitives.buffers);
        ++job.draws;
        job.area = job.area.united(primitives.area);
        if (primitives.is_discarded) return job;

        // It loads a colour even if the mask lets nothing through.
        const Aspects used = primitives.tests | (job.canvas->colors & ~job.stores);
        job.loads |= used & ~(job.cleared | job.undefined);
        job.stores |= primitives.writes;
        return job;
    }

    Batch& clear(Aspects aspects) override {
        Batch& job = batch();
        Aspects on_tile = job.draws > 0 ? aspects & ~(job.loads | job.stores) : aspects;
        // The hardware cannot clear one half of a packed depth-stencil.
        const bool is_packed = job.canvas->has_depth_stencil && job.canvas->resource(kDepthSlot).format->is_packed();
        if (is_packed && (on_tile & kDepthStencil) != kDepthStencil) on_tile &= kColors;
        job.cleared |= on_tile;
        job.stores |= on_tile;
        job.area = Rect::covering(job.canvas->target->size);
        if (on_tile == aspects) return job;
        job.undefined |= aspects;
        return draw(Primitives::quad(aspects & ~on_tile, job.area));
    }

    void invalidate(Resource& resource) override {
        resource.is_invalidated = true;
        if (Batch* job = writer_of(resource)) job->stores &= ~job->canvas->aspects_of(resource);
    }

    void blit(const Copy& copy) override {
        if (join_pass_of_source(copy)) return;
        if (suits_formatting_unit(copy)) {
            copy_without_tiles(copy);
        } else if (suits_tile_buffer(copy) && is_tile_aligned(copy)) {
            copy_through_tiles(copy);
        } else {
            if (copy.aspects & kStencil) batches().submit(draw_copy(copy.of(kStencil), true), Pass::Ending::Other);
            if (copy.aspects & ~kStencil) batches().submit(draw_copy(copy.of(~kStencil)), Pass::Ending::Other);
        }
    }

    bool can_draw_from(const GlFormat& format) const override {
        return format.sized != GL_RGB8 && MesaDriver::can_draw_from(format);
    }

    void upload(const View& destination, Rect area) override {
        Resource& resource = *destination.resource;
        // Pixels that need padding come through a mapping, and one of the whole image gets new memory.
        if (resource.format->sized == GL_RGB8 && resource.is_whole() && area == Rect::covering(resource.size)) {
            resource.users = 0;
        } else {
            submit_users(resource);
        }
        note_written(resource, kDepthStencil);
    }

    void make_mipmaps(const std::vector<Copy>& levels) override {
        for (const Copy& level : levels) {
            if (level.source.resource->is_plain_2d && can_filter(*level.source.image.format)) {
                copy_without_tiles(level);
            } else {
                blit(level);
            }
        }
    }

    void write_buffer(Resource& buffer, const BufferWrite& /*write*/) override { submit_users(buffer); }

    void barrier(GLbitfield bits) override {
        constexpr GLbitfield kShaderWrites =
            GL_SHADER_STORAGE_BARRIER_BIT | GL_ATOMIC_COUNTER_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT;
        if (bits == 0 || (bits & kShaderWrites) != 0) flush();
    }

    bool settle(Batch& job) override {
        for (const int slot : SlotsOf(job.stores)) note_written(job.canvas->resource(slot), aspect_of(slot));
        return true;
    }

private:
    Batch& batch() {
        if (Batch* job = current()) return *job;
        Batch* found = find_open(&Canvas::has_same_views);
        Batch& job = found ? *found : open_job(bound());
        // So an invalidate saves a load only if it comes before the job is made current.
        for (const int slot : SlotsOf(job.canvas->slots())) {
            Resource& resource = job.canvas->resource(slot);
            job.undefined |= take_undefined(resource) & job.canvas->aspects_of(resource);
        }
        return make_current(job);
    }

    Batch& open_job(const CanvasRef& canvas) {
        for (const int slot : SlotsOf(canvas->slots())) {
            if (Batch* former = writer_of(canvas->resource(slot))) displace(*former);
            submit_users(canvas->resource(slot));
        }
        Batch& job = batches().open(*this, canvas, kNoLimit);
        for (const int slot : SlotsOf(canvas->slots())) take(canvas->resource(slot), job);
        return job;
    }

    void take(Resource& resource, const Batch& job) {
        resource.writer = job.self;
        batches().add_user(resource, job);
    }

    bool join_pass_of_source(const Copy& copy) {
        Batch* job = writer_of(*copy.source.resource);
        if (!job || !job->pass || !copy.is_color() || !suits_tile_buffer(copy)) return false;
        if (copy.source.image.format->channels < copy.destination.image.format->channels) return false;
        if (!copy.fills_destination() || job->area != copy.to) return false;
        const Aspects source = job->canvas->aspects_of(*copy.source.resource);
        if (source == 0) return false;
        if (writer_of(*copy.destination.resource) != job) submit_writer(*copy.destination.resource);
        job->pass->resolved |= source;
        job->pass->resolved_into[*SlotsOf(source)] = copy.destination.image;
        note_written(*copy.destination.resource, copy.aspects);
        batches().submit(*job);
        return true;
    }

    void copy_without_tiles(const Copy& copy) {
        submit_writer(*copy.source.resource);
        submit_users(*copy.destination.resource);
        note_written(*copy.destination.resource, copy.aspects);
        report_untiled(copy);
    }

    /// What such a pass loads is its source.
    void copy_through_tiles(const Copy& copy) {
        submit_writer(*copy.source.resource);
        Canvas canvas = copy.canvas();
        Target target = *canvas.target;
        const Size source = copy.source.image.size;
        const bool resolves = copy.source.image.samples > target.samples;
        target.size = {std::min(target.size.width, source.width), std::min(target.size.height, source.height)};
        target.samples = std::max(target.samples, copy.source.image.samples);
        canvas.target = std::make_shared<const Target>(std::move(target));

        Batch& job = open_job(std::make_shared<const Canvas>(std::move(canvas)));
        Pass& pass = batches().pass_of(job, copy.kind);
        copy.describe(*batches().cause.event, pass);
        for (Image& input : pass.inputs) input.layers = 0;  // Its bytes are those of the load.
        job.area = copy.to;
        job.loads = copy.aspects;
        (resolves ? pass.resolved : job.stores) = copy.aspects;
        note_written(*copy.destination.resource, copy.aspects);
        batches().submit(job, Pass::Ending::Other);
    }
};

}  // namespace

std::unique_ptr<MesaDriver> make_v3d(Batches& batches, Resources& resources) {
    return std::make_unique<V3d>(batches, resources);
}

}  // namespace kachel::doctor
