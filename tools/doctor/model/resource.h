#pragma once

#include <unordered_map>

#include "state/target.h"

namespace kachel::doctor {

/// A bit for each slot of `Batches`.
using BatchSet = uint64_t;

/// Names a batch for as long as it is open.
struct BatchRef {
    int slot = 0;
    uint64_t serial = 0;
};

/// These drivers keep a lone stencil beside a depth that nothing uses.
const GlFormat& memory_format(const GlFormat& format);

/// The memory behind a texture, a renderbuffer, a surface or a buffer. Mesa's drivers order work by whole resources,
/// whatever the level or layer.
struct Resource {
    void shape_like(const Image& image);
    bool is_whole() const { return levels == 1 && layers == 1; }
    bool has_separate_stencil() const { return format->sized == GL_DEPTH32F_STENCIL8; }
    bool has_data(int level) const { return (levels_with_data >> level & 1) != 0; }

    BatchRef writer;
    BatchSet users = 0;  ///< Includes the writer. Read it through `Batches`, which knows which bits are out of date.
    uint64_t users_as_of = 0;

    const GlFormat* format = nullptr;
    Size size;
    int levels = 1;
    int layers = 1;
    int samples = 1;
    bool is_plain_2d = true;

    /// What the driver believes, which is not always what the program left.
    uint32_t levels_with_data = 0;
    bool is_invalidated = false;       ///< v3d's next job need not load it.
    bool has_stencil_data = false;     ///< Of v3d, which keeps the stencil of a float depth apart.
    bool has_constant_stencil = true;  ///< panfrost clears the stencil in place of loading it.
    int whole_uploads = 0;             ///< panfrost stops compressing a texture that is streamed.
    uint64_t written_begin = 0;        ///< The bytes of a buffer that were ever written.
    uint64_t written_end = 0;
};

/// An image as a driver draws to it or copies from it.
struct View {
    /// Of memory that the driver makes for one transfer.
    static View staging(Size size, const GlFormat& format);

    /// Another level or layer of the same resource.
    View at(int level, int layer) const;

    Image image;
    std::shared_ptr<Resource> resource;
    /// Mesa makes a view each time a texture is attached, and panfrost and v3d take any two for different targets.
    /// A renderbuffer has only the one, 0.
    uint64_t serial = 0;
};

/// A framebuffer as a driver sees it: without the colours that are not draw buffers, and with one depth-stencil.
struct Canvas {
    static constexpr uint64_t kTemporary = ~uint64_t{0};

    /// One slot for each view.
    Aspects slots() const { return colors | (has_depth_stencil ? kDepth : 0); }
    Resource& resource(int slot) const { return *views[slot].resource; }
    /// Those that it draws to `memory`.
    Aspects aspects_of(const Resource& memory) const;
    bool has_same_memory(const Canvas& other) const;
    bool has_same_views(const Canvas& other) const;

    TargetRef target;
    std::array<View, kSlots> views;  ///< The depth-stencil is in both of its slots.
    Aspects colors = 0;              ///< With a depth-stencil that a driver copies as a colour.
    bool has_depth_stencil = false;
};

using CanvasRef = std::shared_ptr<const Canvas>;

/// The resources of a process, by the id of their object. Each is made when first asked for.
class Resources {
public:
    Resource& operator[](Id id) {
        Recent& recent = recent_[id % recent_.size()];
        if (recent.id != id) recent = {id, shared(id).get()};
        return *recent.resource;
    }
    View view_of(const Image& image);
    /// Null if there was none.
    std::shared_ptr<Resource> remove(Id id);

private:
    /// Spares a draw the hashing of each texture and buffer.
    struct Recent {
        Id id = 0;
        Resource* resource = nullptr;
    };

    const std::shared_ptr<Resource>& shared(Id id);

    std::unordered_map<Id, std::shared_ptr<Resource>> all_;
    std::array<Recent, 1024> recent_;
};

}  // namespace kachel::doctor
