#include "asset/image/halving.h"

#include <array>

#include "kachel/asset/image.h"
#include "kachel/base/math.h"

namespace kachel {
namespace {

/// `std::lround` without the call into libm.
int rounded(float positive) {
    return int(positive * 2 + 1) / 2;
}

/// Converts 8-bit codes to linear light and back by look-up.
class TransferTables {
public:
    explicit TransferTables(ColorEncoding encoding) {
        const auto to_linear = [&](float code) {
            return encoding == ColorEncoding::Srgb ? srgb_to_linear(code / 255) : code / 255;
        };
        int step = 0;
        for (int code = 0; code < 256; ++code) {
            linear_[code] = to_linear(float(code));
            const float end = to_linear(float(code) + 0.5F) * kSteps;
            for (; step <= kSteps && float(step) < end; ++step) codes_[step] = uint8_t(code);
        }
    }

    float decode(uint8_t code) const { return linear_[code]; }
    uint8_t encode(float linear) const { return codes_[rounded(linear * kSteps)]; }

private:
    /// Five steps to the narrowest sRGB code.
    static constexpr int kSteps = 1 << 14;

    std::array<float, 256> linear_{};
    std::array<uint8_t, kSteps + 1> codes_{};
};

}  // namespace

Image halve(const Image& image, ColorEncoding encoding) {
    KACHEL_ASSERT(!image.size.empty() && image.pixels.size() == image.size.area() * 4,
                  "an image has four bytes for each pixel, and at least one pixel");
    static const TransferTables srgb(ColorEncoding::Srgb), linear(ColorEncoding::Linear);
    const TransferTables& tables = encoding == ColorEncoding::Srgb ? srgb : linear;
    const auto read = [&](int x, int y) {
        const uint8_t* pixel = &image.pixels[(size_t(y) * image.size.width + x) * 4];
        return Vec4(tables.decode(pixel[0]), tables.decode(pixel[1]), tables.decode(pixel[2]), pixel[3]);
    };

    const Size size = half_of(image.size);
    Image half{size, std::vector<uint8_t>(size.area() * 4)};
    uint8_t* out = half.pixels.data();
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const Vec4 mean = halved_pixel(image.size, x, y, read);
            for (int c = 0; c < 3; ++c) *out++ = tables.encode(mean[c]);
            *out++ = uint8_t(rounded(mean.a));
        }
    }
    return half;
}

}  // namespace kachel
