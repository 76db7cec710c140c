#pragma once

#include "state/context.h"
#include "stream/record.h"

/// What a program's calls mean. An event, and whatever it points to, is valid only while an observer handles it, and
/// the objects' contents are still as they were before it.
namespace kachel::doctor {

struct Event {
    const Context* context = nullptr;
    Origin origin;
};

/// A draw, a clear, an invalidate or the destination of a blit.
struct Command : Event {
    TargetRef target;
    Rect area;            ///< Within the target: its scissor, and a draw's viewport.
    Aspects defined = 0;  ///< The attachments that held something before.
    /// Those that held nothing, though a driver may not know: they were swapped, or are the unwritten half of a pair.
    Aspects stale = 0;

    bool is_partial() const { return area != Rect::covering(target->size); }
};

/// A texture that a program's sampler reads.
struct Sampled {
    const Storage* texture;
    const Sampling* sampling;  ///< The sampler object's, or else the texture's own.
};

/// What the program of a draw or a dispatch has bound.
struct Bindings {
    const Program* program = nullptr;  ///< Null with separable programs; then every bound texture counts as sampled.
    Span<const Sampled> textures;
    Span<const Buffer* const> buffers;  ///< Of vertices, indices, uniforms and indirect commands.
    Span<const Context::ImageUnit* const> images;
    Span<const Buffer* const> storage_buffers;
};

struct Draw : Command, Bindings {
    GLenum mode = 0;
    uint32_t first = 0;
    uint32_t count = 0;  ///< Of vertices or indices, in all. 0 if indirect.
    uint32_t instances = 1;
    int index_size = 0;  ///< 0 if it is not indexed.
    uint64_t index_offset = 0;
    int base_vertex = 0;
    bool is_indirect = false;
    bool is_multiple = false;
    uint32_t attributes = 0;  ///< The enabled arrays that the program reads.
    uint64_t geometry_bytes = 0;

    Aspects writes = 0;
    Aspects reads = 0;            ///< Tested, blended with, fetched, or written in only some of their channels.
    Aspects replaces = 0;         ///< Certain to be overwritten in every pixel of the target.
    bool fills_viewport = false;  ///< Certain to be a triangle or a quad over all of it.
    bool only_copies = false;     ///< Certain to write one texture's texels, neither changed nor moved.

    /// Whether it may write to a query, a buffer or an image.
    bool has_side_effects() const {
        return context->is_querying_samples || context->captures_primitives || !images.empty() ||
               !storage_buffers.empty();
    }
};

struct Clear : Command {
    Aspects requested = 0;  ///< Those named that are attached, and whose write mask lets anything through.
    Aspects masked = 0;     ///< Those of them whose write mask holds something back.
    std::array<uint32_t, 4> color{};
    float depth = 0;
    int stencil = 0;

    Aspects complete() const { return is_partial() ? 0 : requested & ~masked; }
};

struct Invalidate : Command {
    Aspects aspects = 0;  ///< Those named that are attached.
    Aspects absent = 0;   ///< Those named that are not.
};

struct Blit : Command {
    TargetRef source;
    Rect source_area;
    Aspects source_aspects = 0;
    Aspects aspects = 0;
    bool is_one_to_one = false;  ///< Nothing is scaled, moved or flipped.
    bool is_clipped = false;     ///< By the scissor, or the edge of either framebuffer.
};

/// Pixels or texels that go into or out of an image other than through a pass.
struct Transfer : Event {
    enum class Kind {
        Allocate,  ///< New storage. The data of the same call follows as an upload.
        Upload,
        ReadBack,  ///< To client memory, or to `Context::pack_buffer`.
        Copy,      ///< From a framebuffer or another image.
        Mipmaps,   ///< From `source`, the base level, to all the levels of `storage` above it.
    };

    Kind kind{};
    Image source;
    Image destination;
    const Storage* storage = nullptr;  ///< The destination's, or a read-back's source's.
    Rect area;
    bool is_complete = false;  ///< All of the destination is written.
    GLenum pixel_type = 0;     ///< Of an upload that is not compressed.
};

/// The CPU's access to a buffer.
struct BufferAccess : Event {
    enum class Kind { Allocate, Update, Map };

    Kind kind{};
    const Buffer* buffer = nullptr;
    GLenum target = 0;
    uint64_t offset = 0;
    uint64_t size = 0;
    GLbitfield access = 0;  ///< Of a map. `GL_MAP_WRITE_BIT` for an allocation with data.
};

struct Dispatch : Event, Bindings {};

/// A call that submits a context's work, or waits for some.
struct Synchronize : Event {
    enum class Kind {
        Flush,
        Finish,
        Fence,       ///< Of OpenGL ES or EGL.
        ClientWait,  ///< With a timeout, for a fence not yet seen signalled.
        Poll,        ///< Any other look at a fence.
        ServerWait,
        QueryResult,  ///< Not yet seen available.
        Barrier,
        Release,  ///< The context stops being current.
        Swap,
    };

    Kind kind{};
    const Sync* sync = nullptr;  ///< Null if the program got it from elsewhere.
    const Query* query = nullptr;
    GLbitfield bits = 0;             ///< Of a barrier or a client wait.
    bool succeeded = false;          ///< A wait or a poll found the fence signalled.
    TargetRef surface;               ///< Of a swap.
    const Storage* color = nullptr;  ///< The surface's.
};

struct FrameEnd {
    uint64_t frame = 0;
    uint64_t steady_frames = 0;  ///< Up to this one. Those before them are start-up, whatever was said then.
    Origin origin;

    bool is_steady() const { return steady_frames > 0; }
};

/// Sees a process's calls in order. But for `on_call`, it hears nothing of a call that failed.
class Observer {
public:
    virtual ~Observer() = default;

    /// Every call made with a context current, after its other events. Only if `wants_every_call` says so.
    virtual void on_call(const Event& /*event*/, const Record& /*record*/, bool /*is_redundant*/) {}
    virtual bool wants_every_call() const { return false; }
    virtual void on_failure(const Event& /*event*/, const Record& /*record*/) {}

    virtual void on_draw(const Draw& /*draw*/) {}
    virtual void on_clear(const Clear& /*clear*/) {}
    virtual void on_invalidate(const Invalidate& /*invalidate*/) {}
    virtual void on_blit(const Blit& /*blit*/) {}
    /// The draw framebuffer, or its attachments or draw buffers, changed.
    virtual void on_target(const Event& /*event*/, const TargetRef& /*target*/) {}
    virtual void on_transfer(const Transfer& /*transfer*/) {}
    virtual void on_buffer(const BufferAccess& /*access*/) {}
    virtual void on_dispatch(const Dispatch& /*dispatch*/) {}
    virtual void on_synchronize(const Synchronize& /*synchronize*/) {}
    /// A framebuffer or vertex array is bound by a name that this context never made, but `owner` has in another.
    virtual void on_foreign_name(const Event& /*event*/, const Object& /*owner*/) {}

    virtual void on_create(const Object& /*object*/) {}
    /// It is deleted, and no longer bound or attached. Observers must keep no `shared_ptr` to an object.
    virtual void on_destroy(const Object& /*object*/) {}
    virtual void on_destroy_context(const Context& /*context*/) {}
    /// After the events of the call that ends it.
    virtual void on_frame_end(const FrameEnd& /*end*/) {}
    /// The last event. Objects that are still there get no `on_destroy`.
    virtual void on_exit() {}
};

}  // namespace kachel::doctor
