#include "model/transfers.h"

namespace kachel::doctor {
namespace {

constexpr int kCubeFaces = 6;

/// Mesa keeps a surface's top row first, and everything else's last.
bool is_upside_down(const Image& image) {
    return image.kind == Object::Kind::Surface;
}

int full_chain(Size size) {
    return 32 - __builtin_clz(std::max({size.width, size.height, 1}));
}

/// A mutable texture gets memory for all levels only if it shows that it will want them.
int levels_to_allocate(const Storage& storage, const Image& image) {
    if (storage.is_immutable) return int(storage.levels.size());
    if (storage.kind != Object::Kind::Texture) return 1;
    const bool limits_levels = storage.max_level < Storage::kMaxLevels;
    const bool filters_levels = storage.sampling.uses_mipmaps() &&
                                storage.sampling.min_filter != Sampling{}.min_filter &&
                                image.format->kind != GlFormat::Kind::DepthStencil && storage.target != GL_TEXTURE_3D;
    const bool wants_levels = limits_levels ? storage.max_level > storage.base_level : filters_levels;
    return wants_levels ? full_chain(image.size) : 1;
}

/// The format that a program is sure to be able to read `format` in, and so is taken to use.
const GlFormat& format_for_reading(const GlFormat& format) {
    if (format.kind == GlFormat::Kind::Float) return format_of(GL_RGBA32F);
    return format.kind == GlFormat::Kind::Integer ? format_of(GL_RGBA32UI) : format_of(GL_RGBA8);
}

/// An upload's pixels may be wider than the texture's.
const GlFormat& format_of_pixels(const GlFormat& texture, GLenum type) {
    constexpr GLenum kFloats[] = {GL_R32F, GL_RG32F, GL_RGB32F, GL_RGBA32F};
    if (type == GL_FLOAT && texture.kind == GlFormat::Kind::Float && texture.bytes == 2 * texture.channels) {
        return format_of(kFloats[texture.channels - 1]);
    }
    if (type != GL_UNSIGNED_BYTE || texture.bytes >= texture.channels) return texture;
    return format_of(texture.channels == 3 ? GL_RGB8 : GL_RGBA8);
}

}  // namespace

void Transfers::blit(const Blit& blit) {
    if (blit.area.empty()) return;
    bool is_swizzled = false;  // Mesa does not reset it from one attachment to the next.
    const auto copy_slot = [&](int from, int to, Aspects aspects) {
        const Image& source = blit.source->images[from];
        const Image& destination = blit.target->images[to];
        Copy part{resources_.view_of(source),
                  resources_.view_of(destination),
                  blit.source_area,
                  blit.area,
                  aspects,
                  Pass::Kind::Blit,
                  &blit};
        part.is_clipped = blit.is_clipped;
        part.is_flipped = is_upside_down(source) != is_upside_down(destination) ||
                          (!blit.is_one_to_one && blit.source_area == blit.area);
        part.is_swizzled = is_swizzled |= source.format->channels != destination.format->channels;
        driver_.blit(part);
    };
    for (const int slot : SlotsOf(blit.aspects & kColors)) {
        copy_slot(*SlotsOf(blit.source_aspects & kColors), slot, aspect_of(slot));
    }
    if (const Aspects rest = blit.aspects & kDepthStencil) copy_slot(*SlotsOf(rest), *SlotsOf(rest), rest);
}

void Transfers::carry_out(const Transfer& transfer) {
    switch (transfer.kind) {
        case Transfer::Kind::Allocate:
            if (transfer.destination) allocate(*transfer.storage, transfer.destination);
            break;
        case Transfer::Kind::Upload:
            if (transfer.destination && !transfer.area.empty()) upload(transfer);
            break;
        case Transfer::Kind::ReadBack:
            if (transfer.source && !transfer.area.empty()) read_back(transfer);
            break;
        case Transfer::Kind::Copy:
            if (transfer.source && transfer.destination && !transfer.area.empty()) copy(transfer);
            break;
        case Transfer::Kind::Mipmaps:
            if (transfer.source) make_mipmaps(transfer);
            break;
    }
}

void Transfers::access(const BufferAccess& access) {
    using Kind = BufferAccess::Kind;
    Resource& buffer = resources_[access.buffer->id];
    const bool is_map = access.kind == Kind::Map;
    if (is_map && !(access.access & GL_MAP_WRITE_BIT)) return driver_.submit_writer(buffer);

    const BufferWrite write{access.offset, access.offset + access.size,
                            !is_map || (access.access & GL_MAP_INVALIDATE_RANGE_BIT) != 0};
    const bool discards_all = access.kind == Kind::Allocate || (access.access & GL_MAP_INVALIDATE_BUFFER_BIT) != 0 ||
                              (write.discards_range && access.size == access.buffer->size);
    if (discards_all) buffer = {};  // Batches that use it keep the old memory.
    if (!(access.access & GL_MAP_UNSYNCHRONIZED_BIT)) driver_.write_buffer(buffer, write);
    if (access.kind == Kind::Allocate && access.access == 0) return;
    buffer.written_begin = buffer.written_end == 0 ? write.begin : std::min(buffer.written_begin, write.begin);
    buffer.written_end = std::max(buffer.written_end, write.end);
}

void Transfers::resolve_window(const Image& samples) {
    View source = resources_.view_of(samples);
    View shown = View::staging(samples.size, *samples.format);
    shown.image.name = std::make_shared<const std::string>("the resolved window");
    shown.resource->levels_with_data = 1;  // An earlier frame.
    const Rect all = Rect::covering(samples.size);
    driver_.blit(Copy::between(std::move(source), all, std::move(shown), all));
}

void Transfers::allocate(const Storage& storage, const Image& image) {
    Resource& resource = resources_[storage.id];
    if (image.level > 0) {
        if (resource.format && resource.levels == 1) make_room_for_levels(resources_.view_of(image).at(0, 0));
        return;
    }
    const int layers = storage.target == GL_TEXTURE_CUBE_MAP ? kCubeFaces : image.layers;
    // Defining an image again as it was keeps the memory, and with it what the driver believes of the contents.
    if (resource.format == &memory_format(*image.format) && resource.size == image.size &&
        resource.samples == image.samples && resource.layers == layers && !storage.is_immutable) {
        return;
    }
    driver_.submit_writer(resource);
    resource = {};
    resource.shape_like(image);
    resource.layers = layers;
    resource.levels = levels_to_allocate(storage, image);
    resource.is_plain_2d = layers == 1 && storage.target != GL_TEXTURE_2D_ARRAY && storage.target != GL_TEXTURE_3D;
}

void Transfers::make_room_for_levels(const View& base) {
    Resource& resource = *base.resource;
    driver_.submit_writer(resource);
    View former = base;
    former.resource = std::make_shared<Resource>(resource);
    resource.levels = full_chain(resource.size);
    resource.users = 0;
    resource.levels_with_data = 0;
    resource.whole_uploads = 0;
    const Rect all = Rect::covering(resource.size);
    for (int layer = 0; layer < resource.layers; ++layer) {
        driver_.copy_memory(Copy::between(former.at(0, layer), all, base.at(0, layer), all));
    }
}

void Transfers::upload(const Transfer& transfer) {
    const View all = resources_.view_of(transfer.destination);
    const GlFormat& pixels = format_of_pixels(*all.image.format, transfer.pixel_type);
    const bool can_sample = driver_.can_draw_from(pixels);
    for (int layer = 0; layer < all.image.layers; ++layer) {
        View destination = all;
        destination.image.layer += layer;
        destination.image.layers = 1;
        if (transfer.context->unpack_buffer && can_sample) {
            driver_.draw_copy(Copy::from_staging(destination, transfer.area, pixels));
            driver_.textures().clear();
        } else if (&pixels != all.image.format && pixels.channels != 3 && can_sample) {
            driver_.blit(Copy::from_staging(destination, transfer.area, pixels));
        } else {
            driver_.upload(destination, transfer.area);
        }
    }
}

void Transfers::read_back(const Transfer& transfer) {
    const View source = resources_.view_of(transfer.source);
    const GlFormat& wanted = format_for_reading(*source.image.format);
    const bool is_multisampled = source.image.samples > 1;
    const bool is_as_wanted = source.image.format->channels == 4 && source.image.format->bytes == wanted.bytes &&
                              source.image.format->sized != GL_RGB10_A2 && !is_upside_down(source.image);
    if (driver_.transfers_by_drawing() && transfer.context->pack_buffer && !is_multisampled) {
        // A pass with no attachments writes the buffer.
        driver_.submit_writer(*source.resource);
        driver_.barrier(GL_ALL_BARRIER_BITS);
        driver_.textures().clear();
    } else if (is_multisampled || (driver_.transfers_by_drawing() && !is_as_wanted)) {
        Copy copy = Copy::to_staging(source, transfer.area, wanted);
        copy.is_flipped = is_upside_down(source.image);
        driver_.blit(copy);
        driver_.submit_writer(*copy.destination.resource);
    } else {
        driver_.read_back(source, transfer.area);
    }
}

void Transfers::copy(const Transfer& transfer) {
    Copy copy = Copy::between(resources_.view_of(transfer.source), transfer.area,
                              resources_.view_of(transfer.destination), transfer.area);
    if (transfer.origin.call == Call::glCopyImageSubData && !copy.is_multisampled()) return driver_.copy_memory(copy);
    copy.is_flipped = is_upside_down(transfer.source);
    driver_.blit(copy);
}

void Transfers::make_mipmaps(const Transfer& transfer) {
    const Storage& texture = *transfer.storage;
    const View base = resources_.view_of(transfer.source);
    const Resource& resource = *base.resource;
    const int levels = texture.is_immutable ? resource.levels : full_chain(resource.size);
    const int last = std::min(levels - 1, texture.max_level);
    if (last <= base.image.level) return;
    if (resource.levels == 1) make_room_for_levels(base);

    // A cube's faces are done one after another, and an array's layers level by level.
    const int faces = texture.target == GL_TEXTURE_CUBE_MAP ? kCubeFaces : 1;
    for (int face = 0; face < faces; ++face) {
        std::vector<Copy> copies;
        for (int level = base.image.level + 1; level <= last; ++level) {
            const int layers = std::max(1, resource.layers / faces >> (texture.target == GL_TEXTURE_3D ? level : 0));
            for (int layer = face; layer < face + layers; ++layer) {
                const View from = base.at(level - 1, layer), to = base.at(level, layer);
                copies.push_back(Copy::between(from, Rect::covering(from.image.size), to, Rect::covering(to.image.size),
                                               Pass::Kind::Mipmap));
            }
        }
        driver_.make_mipmaps(copies);
    }
}

}  // namespace kachel::doctor
