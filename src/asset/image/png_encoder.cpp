#include <new>

#include <png.h>
#include <zlib.h>

#include "asset/image/png_errors.h"
#include "asset/image/size_limits.h"
#include "base/fail.h"
#include "kachel/asset/image.h"

namespace kachel {
namespace {

class PngEncoder {
public:
    PngEncoder()
        : png_(png_create_write_struct(PNG_LIBPNG_VER_STRING, &errors_, PngErrors::on_error, PngErrors::on_warning)),
          info_(png_create_info_struct(png_)) {}
    PngEncoder(const PngEncoder&) = delete;
    PngEncoder& operator=(const PngEncoder&) = delete;
    ~PngEncoder() { png_destroy_write_struct(&png_, &info_); }

    Result<std::vector<uint8_t>> encode(const Image& image) && {
        if (!info_) throw std::bad_alloc();
        if (!PngErrors::attempt(png_, [&] { write(image); }))
            return invalid("cannot encode PNG: {}", errors_.message());
        return std::move(file_);
    }

private:
    void write(const Image& image) {
        const auto [width, height] = image.size;
        png_set_write_fn(png_, this, append_bytes, [](png_structp) {});
        png_set_IHDR(png_, info_, width, height, 8, PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
                     PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        png_set_sRGB(png_, info_, PNG_sRGB_INTENT_PERCEPTUAL);
        // libpng's defaults try five filters on each row and search long for matches, which takes longer than the
        // frame.
        png_set_filter(png_, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
        png_set_compression_strategy(png_, Z_RLE);
        png_write_info(png_, info_);
        for (size_t y = 0; y < size_t(height); ++y) png_write_row(png_, &image.pixels[y * width * 4]);
        png_write_end(png_, nullptr);
    }

    static void append_bytes(png_structp png, png_bytep bytes, size_t count) {
        std::vector<uint8_t>& file = static_cast<PngEncoder*>(png_get_io_ptr(png))->file_;
        try {
            file.insert(file.end(), bytes, bytes + count);
            return;
        } catch (const std::bad_alloc&) {
            // An exception cannot pass through libpng, nor can its jump leave a handler.
        }
        png_error(png, "there is not enough memory");
    }

    std::vector<uint8_t> file_;
    PngErrors errors_;
    png_structp png_;
    png_infop info_;
};

}  // namespace

Result<std::vector<uint8_t>> encode_png(const Image& image) {
    if (image.size.empty() || image.pixels.size() != image.size.area() * 4) {
        return invalid("cannot encode {} bytes as an image of {}x{}", image.pixels.size(), image.size.width,
                       image.size.height);
    }
    return within_memory([&] { return PngEncoder().encode(image); });
}

}  // namespace kachel
