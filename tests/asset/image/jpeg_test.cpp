#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include <jpeglib.h>

#include "asset/image/damage.h"
#include "kachel/asset/image.h"
#include "support/results.h"

namespace kachel::test {
namespace {

constexpr Size kSize{37, 21};  // Not a whole number of blocks.

constexpr uint8_t kBaselineFrame = 0xC0;
constexpr uint8_t kStartOfScan = 0xDA;

struct Layout {
    J_COLOR_SPACE input = JCS_RGB;
    int channels = 3;
    J_COLOR_SPACE stored = JCS_YCbCr;
    bool progressive = false;
};

/// Smooth, so that compression changes it little.
int sample(int x, int y, int channel) {
    const int channels[] = {40 + 3 * x, 220 - 4 * y, 90 + x + y, 250 - x};
    return channels[channel];
}

File write_jpeg(const Layout& layout) {
    jpeg_compress_struct jpeg{};
    jpeg_error_mgr errors{};
    jpeg.err = jpeg_std_error(&errors);
    jpeg_create_compress(&jpeg);
    File file(1 << 16);
    unsigned char* buffer = file.data();
    unsigned long length = file.size();
    jpeg_mem_dest(&jpeg, &buffer, &length);
    jpeg.image_width = kSize.width;
    jpeg.image_height = kSize.height;
    jpeg.input_components = layout.channels;
    jpeg.in_color_space = layout.input;
    jpeg_set_defaults(&jpeg);
    jpeg_set_colorspace(&jpeg, layout.stored);
    jpeg_set_quality(&jpeg, 98, TRUE);
    if (layout.progressive) jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    for (int y = 0; y < kSize.height; ++y) {
        File row(size_t{kSize.width} * layout.channels);
        for (int i = 0; i < int(row.size()); ++i) row[i] = uint8_t(sample(i / layout.channels, y, i % layout.channels));
        JSAMPROW rows = row.data();
        jpeg_write_scanlines(&jpeg, &rows, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return first_bytes(file, length);
}

int expected(const Layout& layout, int x, int y, int channel) {
    if (channel == 3) return 255;
    if (layout.input == JCS_GRAYSCALE) return sample(x, y, 0);
    // Files with Adobe's marker store 255 for no ink.
    return layout.input == JCS_CMYK ? sample(x, y, channel) * sample(x, y, 3) / 255 : sample(x, y, channel);
}

File::iterator find_marker(File& file, uint8_t marker) {
    const uint8_t bytes[] = {0xFF, marker};
    return std::search(file.begin(), file.end(), std::begin(bytes), std::end(bytes));
}

constexpr Layout kBaseline;
constexpr Layout kProgressive{JCS_RGB, 3, JCS_YCbCr, true};
constexpr Layout kLayouts[] = {
    kBaseline,
    kProgressive,
    {JCS_RGB, 3, JCS_RGB},
    {JCS_GRAYSCALE, 1, JCS_GRAYSCALE},
    {JCS_CMYK, 4, JCS_CMYK},
    {JCS_CMYK, 4, JCS_YCCK},
};

TEST(Jpeg, DecodesEveryLayoutToRgba) {
    for (const Layout& layout : kLayouts) {
        const File file = write_jpeg(layout);
        EXPECT_EQ(peek_image_size(file).value(), kSize);
        const Image image = decode_image(file).value();
        ASSERT_EQ(image.size, kSize);
        ASSERT_EQ(image.pixels.size(), kSize.area() * 4);
        int worst = 0;
        for (int i = 0; i < int(image.pixels.size()); ++i) {
            const int wanted = expected(layout, i / 4 % kSize.width, i / 4 / kSize.width, i % 4);
            worst = std::max(worst, std::abs(image.pixels[i] - wanted));
        }
        EXPECT_LE(worst, 5) << "colour space " << layout.stored << ", progressive " << layout.progressive;
    }
}

TEST(Jpeg, EveryTruncationIsAnError) {
    for (const Layout& layout : {kBaseline, kProgressive}) {
        const File file = write_jpeg(layout);
        for (size_t length = 3; length < file.size(); ++length) {
            EXPECT_TRUE(failed_with(decode_image(first_bytes(file, length)), "cut short")) << length;
        }
    }
}

TEST(Jpeg, AScanThatEndsEarlyIsAnError) {
    File file = write_jpeg(kBaseline);
    file.erase(file.end() - 100, file.end() - 2);
    EXPECT_TRUE(failed_with(decode_image(file), "damaged JPEG"));
}

TEST(Jpeg, ToleratesPaddingButNotLeftoverData) {
    File file = write_jpeg(kBaseline);
    const File intact = decode_image(file).value().pixels;
    file.insert(find_marker(file, kBaselineFrame), 100, 0);
    file.insert(file.end() - 2, 12, 0);
    EXPECT_EQ(decode_image(file).value().pixels, intact);
    file.insert(file.end() - 2, 100, 0);
    EXPECT_TRUE(failed_with(decode_image(file), "extraneous"));
}

TEST(Jpeg, RefusesSizesPastTheLimit) {
    File file = write_jpeg(kBaseline);
    find_marker(file, kBaselineFrame)[5] = 0x40;  // The height's high byte.
    EXPECT_TRUE(failed_with(peek_image_size(file), "37x16405"));
    EXPECT_TRUE(failed_with(decode_image(file), "from 1 to 16384"));
}

TEST(Jpeg, TwelveBitSamplesAreUnsupported) {
    File file = write_jpeg(kBaseline);
    find_marker(file, kBaselineFrame)[4] = 12;
    EXPECT_EQ(decode_image(file).error().code, ErrorCode::Unsupported);
}

TEST(Jpeg, RefusesEndlessScans) {
    File file = write_jpeg(kProgressive);
    const auto scan_start = find_marker(file, kStartOfScan);
    const auto starts_marker = [](uint8_t first, uint8_t second) { return first == 0xFF && second != 0; };
    const auto scan_end = std::adjacent_find(scan_start + 2, file.end(), starts_marker);
    scan_start[13] = 0;  // Full precision, so that the scan may be repeated.
    File endless(file.begin(), scan_start);
    for (int i = 0; i < 600; ++i) endless.insert(endless.end(), scan_start, scan_end);
    endless.insert(endless.end(), file.end() - 2, file.end());
    EXPECT_TRUE(failed_with(decode_image(endless), "more than 500 scans"));
}

// JPEG has no checksum, so some damage only changes the picture.
TEST(Jpeg, DamageIsAQuietErrorOrAWholeImage) {
    std::mt19937 random(7);
    testing::internal::CaptureStderr();
    for (const Layout& layout : kLayouts) {
        const File file = write_jpeg(layout);
        for (int round = 0; round < 400; ++round) {
            const Result<Image> image = decode_image(mutated(file, random));
            EXPECT_TRUE(!image || image->pixels.size() == image->size.area() * 4);
        }
    }
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

}  // namespace
}  // namespace kachel::test
