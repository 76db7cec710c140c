#include <algorithm>
#include <string>

#include <png.h>
#include <zlib.h>

#include "asset/image/damage.h"
#include "kachel/asset/image.h"
#include "support/results.h"

namespace kachel::test {
namespace {

constexpr Size kSize{11, 9};  // Odd, and large enough for all seven passes of an interlaced file.
constexpr int kTransparentSample = 1;

struct Layout {
    int color_type;
    int channels;
    int depth;
    bool interlaced = false;
    bool keyed = false;  ///< With a tRNS chunk.
};

/// The first pixel has the transparent colour.
int sample(const Layout& layout, int pixel, int channel) {
    return (kTransparentSample + pixel * (1237 + 3000 * channel)) % (1 << layout.depth);
}

png_color palette_color(int index) {
    return {png_byte(index), png_byte(255 - index), png_byte(index * 7)};
}

File write_png(const Layout& layout) {
    File file;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    const auto append = [](png_structp writer, png_bytep bytes, size_t count) {
        std::copy_n(bytes, count, std::back_inserter(*static_cast<File*>(png_get_io_ptr(writer))));
    };
    png_set_write_fn(png, &file, append, nullptr);
    png_set_IHDR(png, info, kSize.width, kSize.height, layout.depth, layout.color_type, layout.interlaced, 0, 0);
    png_set_gAMA(png, info, 1.0);  // To be ignored.
    if (layout.color_type == PNG_COLOR_TYPE_PALETTE) {
        std::vector<png_color> palette(size_t{1} << layout.depth);
        for (size_t i = 0; i < palette.size(); ++i) palette[i] = palette_color(int(i));
        png_set_PLTE(png, info, palette.data(), int(palette.size()));
    }
    if (layout.keyed) {
        const png_byte alphas[] = {255, 0};
        png_color_16 key{0, kTransparentSample, kTransparentSample, kTransparentSample, kTransparentSample};
        png_set_tRNS(png, info, alphas, 2, &key);
    }
    png_write_info(png, info);
    png_set_packing(png);

    File samples;
    for (int pixel = 0; pixel < int(kSize.area()); ++pixel) {
        for (int channel = 0; channel < layout.channels; ++channel) {
            if (layout.depth == 16) samples.push_back(uint8_t(sample(layout, pixel, channel) >> 8));
            samples.push_back(uint8_t(sample(layout, pixel, channel)));
        }
    }
    std::vector<png_bytep> rows(kSize.height);
    for (size_t y = 0; y < rows.size(); ++y) rows[y] = &samples[samples.size() / rows.size() * y];
    png_write_image(png, rows.data());
    png_write_end(png, nullptr);
    png_destroy_write_struct(&png, &info);
    return file;
}

File expected_pixels(const Layout& layout) {
    const int max = (1 << layout.depth) - 1;
    File pixels;
    for (int pixel = 0; pixel < int(kSize.area()); ++pixel) {
        const auto scaled = [&](int channel) {
            return uint8_t((sample(layout, pixel, channel) * 255 + max / 2) / max);
        };
        if (layout.color_type == PNG_COLOR_TYPE_PALETTE) {
            const png_color color = palette_color(sample(layout, pixel, 0));
            pixels.insert(pixels.end(), {color.red, color.green, color.blue});
        } else {
            for (int channel = 0; channel < 3; ++channel) pixels.push_back(scaled(layout.channels < 3 ? 0 : channel));
        }
        bool transparent = layout.keyed;
        for (int c = 0; c < layout.channels; ++c) transparent &= sample(layout, pixel, c) == kTransparentSample;
        const uint8_t key_alpha = transparent ? 0 : 255;
        pixels.push_back(layout.color_type & PNG_COLOR_MASK_ALPHA ? scaled(layout.channels - 1) : key_alpha);
    }
    return pixels;
}

std::vector<Layout> all_layouts() {
    std::vector<Layout> layouts;
    for (const bool interlaced : {false, true}) {
        for (const int depth : {1, 2, 4, 8, 16}) {
            for (const bool keyed : {false, true}) {
                layouts.push_back({PNG_COLOR_TYPE_GRAY, 1, depth, interlaced, keyed});
                if (depth <= 8) layouts.push_back({PNG_COLOR_TYPE_PALETTE, 1, depth, interlaced, keyed});
                if (depth >= 8) layouts.push_back({PNG_COLOR_TYPE_RGB, 3, depth, interlaced, keyed});
            }
            if (depth < 8) continue;
            layouts.push_back({PNG_COLOR_TYPE_GRAY_ALPHA, 2, depth, interlaced});
            layouts.push_back({PNG_COLOR_TYPE_RGB_ALPHA, 4, depth, interlaced});
        }
    }
    return layouts;
}

/// A small file whose header, with a valid checksum, claims another size.
File claiming_size(uint32_t width, uint32_t height) {
    File file = write_png({PNG_COLOR_TYPE_RGB, 3, 8});
    png_save_uint_32(&file[16], width);
    png_save_uint_32(&file[20], height);
    png_save_uint_32(&file[29], crc32(0, &file[12], 17));
    return file;
}

TEST(Png, DecodesEveryLayoutToRgba) {
    for (const Layout& layout : all_layouts()) {
        SCOPED_TRACE(testing::Message() << "type " << layout.color_type << ", depth " << layout.depth << ", interlaced "
                                        << layout.interlaced << ", keyed " << layout.keyed);
        const Result<Image> image = decode_image(write_png(layout));
        ASSERT_TRUE(succeeded(image));
        EXPECT_EQ(image->size, kSize);
        EXPECT_EQ(image->pixels, expected_pixels(layout));
    }
}

TEST(Png, PeeksWithoutThePixels) {
    const File file = write_png({PNG_COLOR_TYPE_RGB, 3, 16});
    EXPECT_EQ(peek_image_size(first_bytes(file, 80)).value(), kSize);
}

TEST(Png, RefusesSizesPastTheLimitOrTheFile) {
    EXPECT_EQ(peek_image_size(claiming_size(kMaxImageSide, 1)).value().width, kMaxImageSide);
    EXPECT_TRUE(failed_with(peek_image_size(claiming_size(kMaxImageSide + 1, 1)), "16385x1"));
    EXPECT_TRUE(failed_with(decode_image(claiming_size(1, 2'000'000'000)), "from 1 to 16384"));
    EXPECT_TRUE(failed_with(decode_image(claiming_size(kMaxImageSide, kMaxImageSide)), "cut short"));
    EXPECT_TRUE(failed_with(decode_image(claiming_size(kSize.width, kSize.height + 1)), "damaged PNG"));
}

TEST(Png, EveryTruncationIsAnError) {
    const File file = write_png({PNG_COLOR_TYPE_RGB_ALPHA, 4, 8, true});
    for (size_t length = 4; length < file.size(); ++length) {
        EXPECT_TRUE(failed_with(decode_image(first_bytes(file, length)), "cut short")) << length;
    }
}

TEST(Png, DamageIsAQuietErrorOrHarmless) {
    std::mt19937 random(7);
    testing::internal::CaptureStderr();
    for (const Layout& layout : all_layouts()) {
        const File file = write_png(layout);
        const File intact = expected_pixels(layout);
        for (int round = 0; round < 40; ++round) {
            const Result<Image> image = decode_image(mutated(file, random));
            EXPECT_TRUE(!image || image->pixels == intact);
        }
    }
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(Png, EncodingIsLosslessAndMarkedSrgb) {
    const Image image{{131, 67}, noise(131 * 67 * 4)};
    const File file = encode_png(image).value();
    const Image decoded = decode_image(file).value();
    EXPECT_EQ(decoded.size, image.size);
    EXPECT_EQ(decoded.pixels, image.pixels);
    EXPECT_EQ(std::string(&file[37], &file[41]), "sRGB");
}

TEST(Png, EncodingCompressesAPlainBackground) {
    Image image{{256, 256}, {}};
    for (size_t i = 0; i < image.size.area(); ++i) image.pixels.insert(image.pixels.end(), {30, 60, 90, 255});
    EXPECT_LT(encode_png(image).value().size(), image.pixels.size() / 50);
}

TEST(Png, EncodingRefusesPixelsThatDoNotMatchTheSize) {
    EXPECT_TRUE(failed_with(encode_png({}), "0x0"));
    EXPECT_TRUE(failed_with(encode_png({{2, 2}, File(15)}), "15 bytes"));
}

}  // namespace
}  // namespace kachel::test
