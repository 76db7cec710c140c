#pragma once

#include "state/objects.h"

namespace kachel::doctor {

/// One level and layer of a storage. It is a copy, which may be kept after the storage is gone.
struct Image {
    Id storage = 0;
    uint64_t identity = 0;
    int level = 0;
    int layer = 0;
    int layers = 1;  ///< From `layer` on.
    Size size;
    int samples = 1;  ///< In memory.
    const GlFormat* format = nullptr;
    Object::Kind kind{};
    bool is_whole = true;  ///< Its storage has no other level or layer.
    bool is_external = false;
    bool is_window = false;
    bool is_copied_by_swaps = false;
    std::shared_ptr<const std::string> name;  ///< As `describe` gives it.
    std::shared_ptr<uint64_t> last_read;      ///< See `Storage::last_read`.

    explicit operator bool() const { return storage != 0; }
    bool is_same(const Image& other) const {
        return storage == other.storage && level == other.level && layer == other.layer;
    }
    /// By any call so far, and at any level or layer.
    bool was_read_since(uint64_t ordinal) const { return last_read && *last_read > ordinal; }
    uint64_t bytes() const { return format->bytes_of(size) * samples * layers; }
};

/// Null if there is no such level.
Image image_of(const Storage& storage, int level = 0, int layer = 0);
/// All layers of the base level.
Image sampled_image_of(const Storage& texture);

/// A framebuffer's attachments at one moment. Observers may keep it: a change makes a new one.
struct Target {
    Id framebuffer = 0;
    GLuint name = 0;                   ///< 0 for an EGL surface.
    std::string label;                 ///< The framebuffer's, if it has one.
    Size size;                         ///< Of the smallest attachment.
    int samples = 1;                   ///< On the tile.
    std::array<Image, kSlots> images;  ///< A packed depth-stencil is in both slots.
    Aspects attached = 0;
    Aspects draw_buffers = 0;      ///< The attached colours that draws write.
    Aspects resolves_on_tile = 0;  ///< Attached through EXT_multisampled_render_to_texture.
    int read_slot = -1;

    bool has_packed_depth_stencil() const {
        return (attached & kDepthStencil) == kDepthStencil && images[kDepthSlot].is_same(images[kStencilSlot]);
    }
    /// Whatever the framebuffers' names and draw buffers.
    bool has_same_images(const Target& other) const;
    /// Adds the other half of a packed depth-stencil.
    Aspects with_packed_halves(Aspects aspects) const;
};

using TargetRef = std::shared_ptr<const Target>;

TargetRef target_of(const Framebuffer& framebuffer);
/// For a pass that a driver makes by itself. The image is in the colour slots of `aspects`, and in any that its format
/// has.
std::shared_ptr<Target> target_of(const Image& image, Aspects aspects);
Aspects depth_stencil_of(const GlFormat& format);

}  // namespace kachel::doctor
