#include "layer/interventions/picture_hashes.h"

#include <algorithm>
#include <array>

#include "layer/interventions/poison.h"
#include "layer/interventions/reading.h"
#include "stream/orders.h"

namespace kachel::doctor::layer {
namespace {

constexpr int kLargestPixel = 16;

/// Zeros follow the pixels, if they are smaller than `kLargestPixel`.
bool is_flat(std::string_view pixels, size_t count) {
    for (size_t bytes = 1; bytes * count <= pixels.size() && bytes <= kLargestPixel; ++bytes) {
        const size_t end = bytes * count;
        if (pixels.substr(0, end - bytes) == pixels.substr(bytes, end - bytes) &&
            pixels.find_first_not_of('\0', end) == std::string_view::npos) {
            return true;
        }
    }
    return false;
}

std::optional<uint64_t> hash_pixels(BorrowedContext& context, const Rect& area, GLenum format, GLenum type) {
    if (area.empty()) return {};
    const size_t count = size_t(area.width) * area.height;
    std::string pixels(count * (type == GL_UNSIGNED_BYTE ? 4 : kLargestPixel), '\0');
    pack_tightly(context);
    KACHEL_REAL(glReadPixels)(area.x, area.y, area.width, area.height, format, type, pixels.data());
    if (!context.had_no_errors()) return {};
    const uint64_t hash = std::hash<std::string>()(pixels);
    return is_flat(pixels, count) ? hash % kLastFlatHash + 1 : std::max(hash, kLastFlatHash + 1);
}

std::optional<uint64_t> hash_surface() {
    BorrowedContext context;
    if (!context.is_usable()) return {};
    read_from(context, 0, 0);
    return hash_pixels(context, Rect::covering(surface_size()), GL_RGBA, GL_UNSIGNED_BYTE);
}

std::optional<uint64_t> hash_read_back(const uint64_t* arguments) {
    BorrowedContext context;
    if (!context.is_usable()) return {};
    const Rect area{int(arguments[0]), int(arguments[1]), int(arguments[2]), int(arguments[3])};
    return hash_pixels(context, area, GLenum(arguments[4]), GLenum(arguments[5]));
}

/// A driver with no GPU behind it returns stale memory, which can be the same in every replay.
bool poison_can_be_read() {
    BorrowedContext context;
    read_from(context, draw_to_scratch(context, GL_RGBA4, 1, 1), 0);
    clear_to_poison(context, aspect_of(0));
    pack_tightly(context);
    using Pixel = std::array<unsigned char, 4>;
    Pixel pixel{};
    KACHEL_REAL(glReadPixels)(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel.data());
    return pixel == Pixel{255, 0, 255, 255};
}

}  // namespace

void PictureHashes::before_swap(uint64_t ordinal) {
    write_note(ordinal, hash_surface());
}

void PictureHashes::before_read_back(const uint64_t* arguments, uint64_t ordinal) {
    write_note(ordinal, hash_read_back(arguments));
}

void PictureHashes::write_note(uint64_t ordinal, std::optional<uint64_t> hash) {
    if (!hash) return;
    if (!draws_pixels_) draws_pixels_ = poison_can_be_read();
    const uint64_t words[] = {ordinal, *draws_pixels_ ? *hash : kNoPixelsHash};
    write_record(Call::PictureNote, words);
}

}  // namespace kachel::doctor::layer
