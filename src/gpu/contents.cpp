#include "gpu/contents.h"

#include "base/fail.h"

namespace kachel {

size_t bytes_of_all_levels(const TextureDesc& desc) {
    size_t bytes = 0;
    for (int level = 0; level < desc.level_count(); ++level) bytes += desc.bytes_at(level);
    return bytes;
}

Result<void> check_contents(BufferDesc& desc, const Source& source, Bytes contents) {
    if (desc.size == 0) desc.size = contents.size();
    if (!source || contents.size() == desc.size) return {};
    return invalid("buffer '{}' has {} bytes, but its source has {}", desc.label, desc.size, contents.size());
}

Result<void> check_contents(const TextureDesc& desc, const Source& source, Bytes contents) {
    if (!source) return {};
    if (is_only_drawn_to(desc))
        return invalid("texture '{}' is multisampled or transient, so it takes no source", desc.label);
    if (contents.size() == bytes_of_all_levels(desc) || contents.size() == desc.bytes_at(0)) return {};
    return invalid("texture '{}': its source has {} bytes; the first level has {}, and all levels {}", desc.label,
                   contents.size(), desc.bytes_at(0), bytes_of_all_levels(desc));
}

TextureSlice slice_at(const TextureDesc& desc, size_t offset, size_t budget) {
    int level = 0;
    while (offset >= desc.bytes_at(level)) offset -= desc.bytes_at(level++);
    const Size size = desc.size_at(level);
    const size_t row_bytes = size_t(size.width) * bytes_per_pixel(desc.format);
    const int layer = int(offset / row_bytes / size.height);
    const int row = int(offset / row_bytes % size.height);
    const int rows = int(std::clamp<size_t>(budget / row_bytes, 1, size.height - row));
    return {level, layer, {0, row, size.width, rows}, rows * row_bytes};
}

}  // namespace kachel
