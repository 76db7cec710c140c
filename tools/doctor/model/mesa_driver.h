#pragma once

#include <utility>

#include "model/batches.h"
#include "model/copy.h"

namespace kachel::doctor {

/// A draw, as Mesa's state tracker hands it to a driver.
struct Primitives {
    /// A quad that sets `aspects`, with state of its own.
    static Primitives quad(Aspects aspects, Rect area);

    Aspects tests = 0;   ///< Of depth and stencil.
    Aspects writes = 0;  ///< Those whose write mask lets anything through.
    Rect area;
    /// A driver looks at some state only when it has changed. These stand for its values, and 0 for new ones.
    uint64_t blend_state = 0;
    uint64_t depth_stencil_state = 0;
    bool is_discarded = false;  ///< Before rasterization.
    bool samples_textures = false;
    Span<const Buffer* const> buffers;
    Span<Resource* const> outputs;  ///< Images and storage buffers.
};

/// The CPU's write to a range of a buffer.
struct BufferWrite {
    uint64_t begin = 0, end = 0;
    bool discards_range = false;
};

/// One context of one of Mesa's drivers. Each driver's file holds the rules by which it forms passes.
class MesaDriver {
public:
    MesaDriver(Batches& batches, Resources& resources) : batches_(batches), resources_(resources) {}
    virtual ~MesaDriver() = default;

    /// Null before the first command.
    const CanvasRef& bound() const { return bound_; }
    void bind(CanvasRef canvas);
    /// Those of the last draw that sampled any. Mesa leaves them bound, so later draws wait for them too.
    std::vector<Resource*>& textures() { return textures_; }

    /// These two return the batch that took the command. A clear is of whole attachments, with no mask.
    virtual Batch& draw(const Primitives& primitives) = 0;
    virtual Batch& clear(Aspects aspects) = 0;
    virtual void invalidate(Resource& resource) = 0;
    virtual void blit(const Copy& copy) = 0;
    /// Draws the copy into a batch of its destination, which it leaves open.
    Batch& draw_copy(const Copy& copy, bool as_color = false);

    /// Whether Mesa converts pixels, and reads them into buffers, on the GPU.
    virtual bool transfers_by_drawing() const { return true; }
    /// Whether an upload that comes from a pixel buffer, or must be converted, can be a draw.
    virtual bool can_draw_from(const GlFormat& format) const;
    virtual void upload(const View& destination, Rect area) = 0;
    /// Of an image with one sample.
    virtual void read_back(const View& source, Rect area);
    /// Between images of one format. Without a way of its own, a driver does it on the CPU.
    virtual void copy_memory(const Copy& copy);
    /// Each copy makes the next level.
    virtual void make_mipmaps(const std::vector<Copy>& levels);
    virtual void write_buffer(Resource& buffer, const BufferWrite& write) = 0;
    virtual void dispatch(Span<Resource* const> inputs, Span<Resource* const> outputs);

    virtual void flush() { batches_.submit(batches_.of(*this)); }
    virtual void finish() { flush(); }
    /// `bits` are those of `glMemoryBarrier`, or 0 for `glBlendBarrier`.
    virtual void barrier(GLbitfield bits) = 0;
    /// One that need not be submitted until something waits for it.
    virtual void deferrable_fence(Id /*sync*/) { flush(); }

    /// Makes the last decisions on a batch that is being submitted. Returns whether the GPU runs a pass for it.
    virtual bool settle(Batch& batch) = 0;

    void submit_writer(Resource& resource);
    void submit_users(Resource& resource, const Batch* spared = nullptr);

protected:
    Batches& batches() const { return batches_; }
    Resources& resources() const { return resources_; }

    /// The batch that the last command went to, unless it is gone or another framebuffer has been bound since.
    Batch* current() const { return batches_.find(current_); }
    Batch& make_current(Batch& batch);
    /// One that is open to the bound framebuffer's commands, by `matches`.
    Batch* find_open(bool (Canvas::*matches)(const Canvas&) const) const;
    /// Of this context's batches. Mesa leaves the order of two contexts' work to the program.
    Batch* writer_of(const Resource& resource) const {
        Batch* writer = batches_.find(resource.writer);
        return writer && writer->driver == this ? writer : nullptr;
    }
    /// Submits a batch to make way for another that draws to the same resource.
    void displace(Batch& writer);
    void note_reads(Batch& batch, Span<const Buffer* const> buffers) const {
        for (const Buffer* buffer : buffers) batches_.add_user(resources_[buffer->id], batch);
    }

    /// Each tells whether the state is not that of the last draw, and remembers it.
    bool blend_changes(const Primitives& primitives) { return changes(blend_state_, primitives.blend_state); }
    bool depth_stencil_changes(const Primitives& primitives) {
        return changes(depth_stencil_state_, primitives.depth_stencil_state);
    }
    void forget_blend_state() { blend_state_ = 0; }
    void forget_depth_stencil_state() { depth_stencil_state_ = 0; }

    /// Reports a copy that is made with no tiles: it reads its source and writes its destination, and loads nothing.
    void report_untiled(const Copy& copy) const;

private:
    static bool changes(uint64_t& known, uint64_t state) { return std::exchange(known, state) != state || state == 0; }

    Batches& batches_;
    Resources& resources_;
    CanvasRef bound_;
    BatchRef current_;
    std::vector<Resource*> textures_;
    uint64_t blend_state_ = 0;
    uint64_t depth_stencil_state_ = 0;
};

using MakeDriver = std::unique_ptr<MesaDriver> (*)(Batches&, Resources&);

std::unique_ptr<MesaDriver> make_panfrost(Batches& batches, Resources& resources);
std::unique_ptr<MesaDriver> make_freedreno(Batches& batches, Resources& resources);
std::unique_ptr<MesaDriver> make_v3d(Batches& batches, Resources& resources);

}  // namespace kachel::doctor
