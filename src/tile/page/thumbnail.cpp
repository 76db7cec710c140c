#include <vector>

#include <png.h>

#include "tile/page/parts.h"

namespace kachel::tile {
namespace {

std::string base64(const std::vector<unsigned char>& bytes) {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (size_t at = 0; at < bytes.size(); at += 3) {
        uint32_t group = 0;
        for (size_t byte = at; byte < at + 3; ++byte) group = group << 8 | (byte < bytes.size() ? bytes[byte] : 0);
        for (size_t digit = 0; digit < 4; ++digit)
            text += at + digit <= bytes.size() ? kDigits[group >> (18 - 6 * digit) & 63] : '=';
    }
    return text;
}

}  // namespace

Markup thumbnail_image(const Thumbnail& thumbnail) {
    if (thumbnail.size.empty() || thumbnail.pixels.size() != thumbnail.size.area() * 4) return {};
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = png_uint_32(thumbnail.size.width);
    image.height = png_uint_32(thumbnail.size.height);
    image.format = PNG_FORMAT_RGBA;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::vector<unsigned char> file(size);
    if (png_image_write_to_memory(&image, file.data(), &size, 0, thumbnail.pixels.data(), 0, nullptr) == 0) return {};
    file.resize(size);
    return markup(R"(<img alt="What the pass drew" src="data:image/png;base64,{}">)", Markup{base64(file)});
}

}  // namespace kachel::tile
