#include <cstring>
#include <new>

#include <png.h>

#include "asset/image/codecs.h"
#include "asset/image/png_errors.h"
#include "asset/image/size_limits.h"
#include "base/fail.h"

namespace kachel {
namespace {

/// Deflate cannot pack more bytes than this into one.
constexpr uint64_t kMaxDeflateRatio = 1032;

class PngDecoder {
public:
    explicit PngDecoder(Bytes file)
        : unread_(file),
          png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, &errors_, PngErrors::on_error, PngErrors::on_warning)),
          info_(png_create_info_struct(png_)) {}
    PngDecoder(const PngDecoder&) = delete;
    PngDecoder& operator=(const PngDecoder&) = delete;
    ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

    Result<Size> read_header() {
        if (!info_) throw std::bad_alloc();
        KACHEL_TRY(attempt([&] {
            png_set_read_fn(png_, this, read_bytes);
            png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // Ours is lower, with a better message.
            png_set_crc_action(png_, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
            // Skips every chunk that holds no pixels, palette or transparency: gamma and profiles among them.
            png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
            png_read_info(png_, info_);
        }));
        return checked_image_size(png_get_image_width(png_, info_), png_get_image_height(png_, info_));
    }

    Result<Image> read_pixels(Size size) {
        if (uint64_t{png_get_rowbytes(png_, info_)} * size.height > unread_.size() * kMaxDeflateRatio) {
            return invalid("damaged PNG: the file is cut short");
        }
        Image image{size, std::vector<uint8_t>(size.area() * 4)};
        std::vector<png_bytep> rows(size.height);
        for (size_t y = 0; y < rows.size(); ++y) rows[y] = &image.pixels[y * size.width * 4];

        KACHEL_TRY(attempt([&] {
            png_set_expand(png_);
            png_set_scale_16(png_);
            png_set_gray_to_rgb(png_);
            png_set_add_alpha(png_, 0xFF, PNG_FILLER_AFTER);
            png_read_image(png_, rows.data());
            png_read_end(png_, nullptr);
        }));
        return image;
    }

private:
    template <class Calls>
    Result<void> attempt(Calls calls) {
        if (!PngErrors::attempt(png_, calls)) return invalid("damaged PNG: {}", errors_.message());
        return {};
    }

    static void read_bytes(png_structp png, png_bytep out, size_t count) {
        Bytes& unread = static_cast<PngDecoder*>(png_get_io_ptr(png))->unread_;
        if (count > unread.size()) png_error(png, "the file is cut short");
        std::memcpy(out, unread.data(), count);
        unread = unread.subspan(count, unread.size() - count);
    }

    Bytes unread_;
    PngErrors errors_;
    png_structp png_;
    png_infop info_;
};

}  // namespace

Result<Size> peek_png_size(Bytes file) {
    return PngDecoder(file).read_header();
}

Result<Image> decode_png(Bytes file) {
    PngDecoder decoder(file);
    KACHEL_ASSIGN(const Size size, decoder.read_header());
    return decoder.read_pixels(size);
}

}  // namespace kachel
