// Mali, as Mesa 25.0 drives it. It decides loads only when it submits, from whether the image was ever written, so an
// invalidate saves a store but never a load.

#include "model/mesa_driver.h"

namespace kachel::doctor {
namespace {

constexpr int kBatchLimit = 32;
constexpr uint32_t kDrawLimit = 10'000;
constexpr int kUploadsOfAStream = 8;
constexpr int kCompressedBlockSide = 16;

bool can_compress(const GlFormat& format) {
    switch (format.sized) {
        case GL_R8:
        case GL_RG8:
        case GL_RGB8:
        case GL_RGBA8:
        case GL_BGRA8_EXT:
        case GL_SRGB8:
        case GL_SRGB8_ALPHA8:
        case GL_RGB565:
        case GL_RGB5_A1:
        case GL_RGBA4:
        case GL_RGB10_A2:
        case GL_DEPTH_COMPONENT16:
        case GL_DEPTH_COMPONENT24:
        case GL_DEPTH24_STENCIL8: return true;
        default: return false;
    }
}

/// The CPU can neither read nor write AFBC, so the driver draws between such an image and a plain one.
bool is_compressed(const Resource& resource) {
    return can_compress(*resource.format) && resource.samples == 1 && resource.whole_uploads < kUploadsOfAStream &&
           std::max(resource.size.width, resource.size.height) > kCompressedBlockSide;
}

class Panfrost final : public MesaDriver {
public:
    using MesaDriver::MesaDriver;

    Batch& draw(const Primitives& primitives) override {
        if (batch().draws > kDrawLimit) batches().submit(batch(), Pass::Ending::Other);
        Batch& open = batch();
        // So a draw that follows an invalidate is not stored, unless the state has changed in between.
        Aspects drawn = blend_changes(primitives) ? primitives.writes & open.canvas->colors : 0;
        if (depth_stencil_changes(primitives)) {
            drawn |= (primitives.writes & kDepth) | (primitives.tests & kStencil);
            open.loads |= primitives.tests;
        }
        open.drawn |= drawn;
        open.stores |= drawn;
        for (Resource* texture : textures()) read(*texture, open);
        if (textures().size() > 1) second_texture_ = nullptr;
        if (second_texture_) read(*second_texture_, open);
        for (Resource* output : primitives.outputs) write(*output, open);
        open.area = open.area.united(primitives.area);
        open.draws += primitives.is_discarded || primitives.area.empty() ? 0 : 1;
        return open;
    }

    Batch& clear(Aspects aspects) override {
        Batch& open = batch();
        const Rect all = Rect::covering(open.canvas->target->size);
        if (open.draws > 0) return draw(Primitives::quad(aspects, all));
        open.cleared |= aspects;
        open.stores |= aspects;
        open.area = all;
        return open;
    }

    // It looks only at the framebuffer that was last drawn to, which need not be the one that is bound.
    void invalidate(Resource& resource) override {
        resource.has_constant_stencil = true;
        if (bound()) batch().stores &= ~bound()->aspects_of(resource);
    }

    void blit(const Copy& copy) override {
        draw_copy(copy);
        if (copy.aspects == kDepthStencil && textures().size() == 1 && !second_texture_) {
            second_texture_ = copy.source.resource;
        }
    }

    bool transfers_by_drawing() const override { return false; }

    void upload(const View& destination, Rect area) override {
        Resource& resource = *destination.resource;
        resource.has_constant_stencil = false;
        if (resource.is_whole() && area == Rect::covering(resource.size)) ++resource.whole_uploads;
        if (is_compressed(resource)) {
            batches().submit(draw_copy(Copy::from_staging(destination, area, *resource.format)));
            return;
        }
        // Those that read it keep the old memory.
        submit_writer(resource);
        resource.users = 0;
        resource.levels_with_data |= 1U << destination.image.level;
    }

    void read_back(const View& source, Rect area) override {
        Resource& resource = *source.resource;
        if (is_compressed(resource) && (resource.has_data(source.image.level) || writer_of(resource))) {
            batches().submit(draw_copy(Copy::to_staging(source, area, *resource.format)));
        } else {
            submit_writer(resource);
        }
    }

    void make_mipmaps(const std::vector<Copy>& levels) override {
        for (const Copy& level : levels) {
            level.destination.resource->levels_with_data &= ~(1U << level.destination.image.level);
        }
        MesaDriver::make_mipmaps(levels);
    }

    // It copies a buffer that is in use, and then sets all state anew.
    void write_buffer(Resource& /*buffer*/, const BufferWrite& /*write*/) override {
        forget_blend_state();
        forget_depth_stencil_state();
    }

    void dispatch(Span<Resource* const> /*inputs*/, Span<Resource* const> /*outputs*/) override { flush(); }

    void flush() override {
        if (bound()) batches().submit(batch());
        MesaDriver::flush();
    }

    void barrier(GLbitfield /*bits*/) override { flush(); }

    bool settle(Batch& batch) override {
        if (batch.draws == 0 && batch.cleared == 0) return false;
        const Canvas& canvas = *batch.canvas;
        Aspects with_data = 0;
        for (const int slot : SlotsOf(canvas.slots())) {
            const View& view = canvas.views[slot];
            if (view.resource->has_data(view.image.level)) with_data |= canvas.aspects_of(*view.resource);
        }
        batch.loads |= batch.drawn & with_data;
        if (canvas.has_depth_stencil) settle_depth_stencil(batch, with_data);
        batch.loads &= ~batch.cleared;
        for (const int slot : SlotsOf(canvas.slots())) {
            canvas.resource(slot).levels_with_data |= 1U << canvas.views[slot].image.level;
        }
        return true;
    }

private:
    Batch& batch() {
        Batch* open = current();
        return open ? *open : make_current(find_or_open());
    }

    Batch& find_or_open() {
        if (Batch* open = find_open(&Canvas::has_same_views)) {
            batches().touch(*open);
            return *open;
        }
        Batch& fresh = batches().open(*this, bound(), kBatchLimit);
        for (const int slot : SlotsOf(bound()->slots())) {
            write(bound()->resource(slot), fresh);
        }
        return fresh;
    }

    void read(Resource& resource, const Batch& reader) {
        if (writer_of(resource) != &reader) submit_writer(resource);
        batches().add_user(resource, reader);
    }

    void write(Resource& resource, const Batch& writer) {
        Batch* former = writer_of(resource);
        if (former && former != &writer) displace(*former);
        submit_users(resource, &writer);
        resource.writer = writer.self;
        batches().add_user(resource, writer);
    }

    static void settle_depth_stencil(Batch& batch, Aspects with_data) {
        const View& view = batch.canvas->views[kDepthSlot];
        Resource& resource = *view.resource;
        if (view.image.level == 0 && view.image.layer == 0) {
            resource.has_constant_stencil |= (batch.cleared & kStencil) != 0;
            if (resource.has_constant_stencil) batch.cleared |= kStencil;
        }
        if (batch.drawn & kStencil) resource.has_constant_stencil = false;

        // Depth shares its words with stencil, so storing one means keeping the other.
        const bool shares_words = resource.format->sized == GL_DEPTH24_STENCIL8;
        const Aspects stored = batch.stores & kDepthStencil;
        if (shares_words && stored != 0 && stored != kDepthStencil) {
            batch.stores |= kDepthStencil;
            batch.loads = (batch.loads & kColors) | (with_data & kDepthStencil);
        }
    }

    /// A blit of depth and stencil binds its source twice, and restores only as many textures as the program had.
    std::shared_ptr<Resource> second_texture_;
};

}  // namespace

std::unique_ptr<MesaDriver> make_panfrost(Batches& batches, Resources& resources) {
    return std::make_unique<Panfrost>(batches, resources);
}

}  // namespace kachel::doctor
