#include <csetjmp>
#include <cstdio>

#include <jpeglib.h>
// Second, because it depends on the configuration that jpeglib.h reads.
#include <jerror.h>

#include "asset/image/codecs.h"
#include "asset/image/size_limits.h"
#include "base/fail.h"

namespace kachel {
namespace {

/// Each scan of a progressive file visits the whole image, however short it is. Encoders write about ten.
constexpr int kMaxScans = 500;
/// Some encoders pad a scan with a few bytes. More than this is data that the decoder lost its place in.
constexpr int kMaxScanPadding = 16;

/// Without a colour profile, each ink simply takes its share of the light.
void cmyk_to_rgba(Span<uint8_t> pixels, bool inverted) {
    const auto light = [&](uint8_t ink) { return inverted ? ink : 255 - ink; };
    for (size_t i = 0; i < pixels.size(); i += 4) {
        const int white = light(pixels[i + 3]);
        for (size_t c = i; c < i + 3; ++c) pixels[c] = uint8_t((light(pixels[c]) * white + 127) / 255);
        pixels[i + 3] = 255;
    }
}

class JpegDecoder {
public:
    JpegDecoder() {
        jpeg_.client_data = this;
        jpeg_.err = jpeg_std_error(&errors_);
        errors_.error_exit = on_error;
        errors_.emit_message = on_message;
        progress_.progress_monitor = on_progress;
    }
    JpegDecoder(const JpegDecoder&) = delete;
    JpegDecoder& operator=(const JpegDecoder&) = delete;
    ~JpegDecoder() { jpeg_destroy_decompress(&jpeg_); }

    Result<Size> read_header(Bytes file) {
        KACHEL_TRY(attempt([&] {
            jpeg_create_decompress(&jpeg_);
            jpeg_.progress = &progress_;
            jpeg_mem_src(&jpeg_, file.data(), file.size());
            jpeg_read_header(&jpeg_, TRUE);
        }));
        return checked_image_size(jpeg_.image_width, jpeg_.image_height);
    }

    Result<Image> read_pixels(Size size) {
        const bool cmyk = jpeg_.out_color_space == JCS_CMYK;
        if (!cmyk) jpeg_.out_color_space = JCS_EXT_RGBA;
        const size_t row_bytes = size_t(size.width) * 4;
        Image image{size, {}};
        image.pixels.reserve(row_bytes * size.height);

        KACHEL_TRY(attempt([&] {
            jpeg_start_decompress(&jpeg_);
            for (size_t y = 0; y < size_t(size.height); ++y) {
                // Row by row, so that a short file that claims a huge size touches little memory.
                image.pixels.resize((y + 1) * row_bytes);
                JSAMPROW row = &image.pixels[y * row_bytes];
                jpeg_read_scanlines(&jpeg_, &row, 1);
            }
            jpeg_finish_decompress(&jpeg_);
        }));
        if (cmyk) cmyk_to_rgba(image.pixels, /*inverted=*/jpeg_.saw_Adobe_marker);
        return image;
    }

private:
    /// libjpeg leaves `calls` by `longjmp` on an error, so it must own nothing with a destructor.
    template <class Calls>
    Result<void> attempt(Calls calls) {
        if (setjmp(failure_)) return last_error();
        calls();
        return {};
    }

    Error last_error() {
        if (jpeg_.input_scan_number > kMaxScans) return invalid("the JPEG has more than {} scans", kMaxScans);
        char message[JMSG_LENGTH_MAX];
        errors_.format_message(reinterpret_cast<j_common_ptr>(&jpeg_), message);
        switch (errors_.msg_code) {
            case JWRN_JPEG_EOF: return invalid("damaged JPEG: the file is cut short");
            case JERR_OUT_OF_MEMORY:
            case JERR_BAD_PRECISION:
            case JERR_SOF_UNSUPPORTED: return fail(ErrorCode::Unsupported, "cannot decode this JPEG: {}", message);
            default: return invalid("damaged JPEG: {}", message);
        }
    }

    static JpegDecoder& owner(j_common_ptr jpeg) { return *static_cast<JpegDecoder*>(jpeg->client_data); }

    [[noreturn]] static void on_error(j_common_ptr jpeg) { std::longjmp(owner(jpeg).failure_, 1); }

    /// libjpeg only warns of missing or damaged data, and paints it grey.
    static void on_message(j_common_ptr jpeg, int trace_level) {
        if (trace_level < 0 && !owner(jpeg).warning_is_harmless()) on_error(jpeg);
    }

    static void on_progress(j_common_ptr jpeg) {
        if (owner(jpeg).jpeg_.input_scan_number > kMaxScans) on_error(jpeg);
    }

    bool warning_is_harmless() const {
        switch (errors_.msg_code) {
            case JWRN_ADOBE_XFORM:
            case JWRN_JFIF_MAJOR:
            case JWRN_NOT_SEQUENTIAL: return true;
            case JWRN_EXTRANEOUS_DATA: return jpeg_.input_scan_number == 0 || errors_.msg_parm.i[0] <= kMaxScanPadding;
            default: return false;
        }
    }

    jpeg_decompress_struct jpeg_{};
    jpeg_error_mgr errors_{};
    jpeg_progress_mgr progress_{};
    std::jmp_buf failure_{};
};

}  // namespace

Result<Size> peek_jpeg_size(Bytes file) {
    return JpegDecoder().read_header(file);
}

Result<Image> decode_jpeg(Bytes file) {
    JpegDecoder decoder;
    KACHEL_ASSIGN(const Size size, decoder.read_header(file));
    return decoder.read_pixels(size);
}

}  // namespace kachel
