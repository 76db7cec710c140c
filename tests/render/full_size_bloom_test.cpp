// Bloom comes from a drawing of the scene at half size. Here it is held against the usual kind, which shrinks the
// full-size HDR picture: that one is worked out on the CPU, with the same filters.

#include <cmath>

#include "stage.h"

namespace kachel::test {
namespace {

constexpr float kRange = 32;  // Brighter light adds no more glow.

/// Linear colour.
struct Light2d {
    static Light2d of(const Image& image, float scale) {
        std::array<float, 256> linear;
        for (size_t level = 0; level < linear.size(); ++level)
            linear[level] = srgb_to_linear(float(level) / 255) * scale;
        Light2d light{image.size};
        for (const uint8_t* pixel = image.pixels.data(); light.texels.size() < image.size.area(); pixel += 4)
            light.texels.emplace_back(linear[pixel[0]], linear[pixel[1]], linear[pixel[2]]);
        return light;
    }

    template <class Shade>
    static Light2d drawn(Size size, Shade shade) {
        Light2d light{size};
        for (int y = 0; y < size.height; ++y) {
            for (int x = 0; x < size.width; ++x) light.texels.push_back(shade((Vec2(x, y) + 0.5F) / light.extent()));
        }
        return light;
    }

    Vec2 extent() const { return {size.width, size.height}; }
    Size half() const { return {(size.width + 1) / 2, (size.height + 1) / 2}; }
    Vec3 texel(int x, int y) const {
        return texels[size_t(std::clamp(y, 0, size.height - 1)) * size.width + std::clamp(x, 0, size.width - 1)];
    }
    /// Bilinear, `offset` texels from `uv`.
    Vec3 tap(Vec2 uv, Vec2 offset = Vec2(0)) const {
        const Vec2 place = uv * extent() + offset - 0.5F;
        const int x = int(std::floor(place.x)), y = int(std::floor(place.y));
        const auto row = [&](int at) { return glm::mix(texel(x, at), texel(x + 1, at), place.x - float(x)); };
        return glm::mix(row(y), row(y + 1), place.y - float(y));
    }

    Size size;
    std::vector<Vec3> texels;
};

constexpr Vec2 kDiagonals[] = {{-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
constexpr Vec2 kSides[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};

Light2d blurred_above(const Light2d& source, float threshold) {
    const auto tap = [&](Vec2 uv, Vec2 offset) {
        const Vec3 color = source.tap(uv, offset);
        const float peak = std::max({color.r, color.g, color.b});
        return peak > threshold ? color * (1 - threshold / peak) : Vec3(0);
    };
    Light2d smaller = Light2d::drawn(source.half(), [&](Vec2 uv) {
        Vec3 sum = tap(uv, Vec2(0)) / 2.0F;
        for (const Vec2 offset : kDiagonals) sum += tap(uv, offset) / 8.0F;
        return sum;
    });
    if (smaller.size.height <= 24) return smaller;
    const Light2d wider = blurred_above(smaller, 0);
    return Light2d::drawn(smaller.size, [&](Vec2 uv) {
        Vec3 sum(0);
        for (const Vec2 offset : kSides) sum += wider.tap(uv, offset) / 12.0F;
        for (const Vec2 offset : kDiagonals) sum += wider.tap(uv, offset / 2.0F) / 6.0F;
        return glm::mix(smaller.tap(uv), sum, 0.6F);
    });
}

/// The mean of red, green and blue for each pixel, in levels.
using Levels = std::vector<float>;

Levels levels_of(const Image& image) {
    Levels levels;
    for (const uint8_t* pixel = image.pixels.data(); levels.size() < image.size.area(); pixel += 4)
        levels.push_back(float(pixel[0] + pixel[1] + pixel[2]) / 3);
    return levels;
}

/// Structural similarity, averaged over windows of 8x8 pixels.
double ssim(const Levels& a, const Levels& b, Size size) {
    double total = 0;
    int windows = 0;
    for (int top = 0; top + 8 <= size.height; top += 4) {
        for (int left = 0; left + 8 <= size.width; left += 4, ++windows) {
            double mean_a = 0, mean_b = 0, squares = 0, products = 0;
            for (int index = 0; index < 64; ++index) {
                const size_t at = size_t(top + index / 8) * size.width + left + index % 8;
                mean_a += a[at] / 64;
                mean_b += b[at] / 64;
                squares += (a[at] * a[at] + b[at] * b[at]) / 64;
                products += a[at] * b[at] / 64;
            }
            const double product = mean_a * mean_b, square = mean_a * mean_a + mean_b * mean_b;
            total +=
                (2 * product + 6.5) / (square + 6.5) * (2 * (products - product) + 58.5) / (squares - square + 58.5);
        }
    }
    return total / windows;
}

/// How far each pixel strays from the mean of the frames before and after, on average.
double flicker(const std::vector<Levels>& frames) {
    double total = 0;
    for (size_t frame = 1; frame + 1 < frames.size(); ++frame) {
        for (size_t at = 0; at < frames[0].size(); ++at)
            total += std::abs(frames[frame][at] - (frames[frame - 1][at] + frames[frame + 1][at]) / 2);
    }
    return total / double(frames[0].size() * (frames.size() - 2));
}

class FullSizeBloom : public Stage, public testing::WithParamInterface<int> {
protected:
    static constexpr Size kSize{320, 192};
    static constexpr float kPixel = 2.0F / kSize.height;

    FullSizeBloom() {
        display.resize(kSize).value();
        settings.samples = GetParam();
        add(unlit(Vec3(0.03F)), at({0, 0, -1}, 3));
    }

    Image drawn_with(bool bloom, float exposure) {
        settings.bloom = bloom;
        settings.exposure = exposure;
        draw();
        return picture;
    }

    Image with_full_size_bloom(Image plain) {
        const Light2d hdr = Light2d::of(drawn_with(false, 1 / kRange), kRange);
        const Light2d glow = blurred_above(Light2d::drawn(hdr.half(), [&](Vec2 uv) { return hdr.tap(uv); }), 1);
        const Light2d added = Light2d::drawn(kSize, [&](Vec2 uv) { return glow.tap(uv) * settings.bloom_strength; });
        const Light2d light = Light2d::of(plain, 1);
        for (size_t at = 0; at < light.texels.size(); ++at) {
            const Vec3 sum = glm::min(light.texels[at] + added.texels[at], 1.0F);
            for (int channel = 0; channel < 3; ++channel)
                plain.pixels[at * 4 + channel] = uint8_t(std::lround(255 * linear_to_srgb(sum[channel])));
        }
        return plain;
    }

    /// Slides the camera by a fraction of a pixel in each frame. `most_flicker` is relative to the full-size bloom's.
    void compare(double most_flicker) {
        std::vector<Levels> ours, theirs;
        double worst = 1, without = 0;
        for (int frame = 0; frame < 12; ++frame) {
            scene.set_position(camera, Vec3(0.37F, 0.21F, 0) * kPixel * float(frame) + Vec3(0, 0, kEyeZ));
            const Image plain = drawn_with(false, 1);
            const Levels sharp = levels_of(plain);
            theirs.push_back(levels_of(with_full_size_bloom(plain)));
            ours.push_back(levels_of(drawn_with(true, 1)));
            worst = std::min(worst, ssim(ours.back(), theirs.back(), kSize));
            without = std::max(without, ssim(sharp, theirs.back(), kSize));
            // The glow alone: the sharp picture's own edges are the same in both.
            for (Levels* levels : {&ours.back(), &theirs.back()})
                std::transform(levels->begin(), levels->end(), sharp.begin(), levels->begin(), std::minus<>());
        }
        std::printf("SSIM %.4f, and %.4f with no bloom; flicker %.4f against %.4f\n", worst, without, flicker(ours),
                    flicker(theirs));
        EXPECT_LT(without, 0.98) << "the scene must glow enough to tell";
        EXPECT_GE(worst, 0.98);
        EXPECT_LE(flicker(ours), most_flicker * flicker(theirs));
    }
};

TEST_P(FullSizeBloom, LampsAndThinLines) {
    for (int index = 0; index < 8; ++index) {
        const float x = 0.37F * float(index) - 1.3F;
        scene.add_mesh(make_sphere(float(index + 1) * kPixel), scene.add_material(glowing({12, 8, 4})), {{x, 0.5F, 0}});
        const Vec3 half_size((0.5F + 0.25F * float(index)) * kPixel, 0.3F, 1);
        add(glowing({4, 8, 12}), {{x, -0.4F, 0}, rotation_about({0, 0, 1}, 0.1F * float(index)), half_size});
    }
    // Four samples at half size are as many as one at full size. Against four there, thin things flicker more.
    compare(settings.samples == 1 ? 1.1 : 1.5);
}

TEST_P(FullSizeBloom, Highlights) {
    scene.add_light({Light::Type::Directional, kWhite, 6}, Transform::look_at({1, 1, 2}, Vec3(0)));
    for (int index = 0; index < 15; ++index) {
        const Material material{{0.9F, 0.6F, 0.3F, 1}, 1, 0.1F + 0.02F * float(index)};
        const Vec3 place(0.61F * float(index % 5 - 2), 0.63F * float(int(index / 5) - 1), 0);
        scene.add_mesh(make_sphere(0.28F), scene.add_material(material), {place});
    }
    compare(1);
}

INSTANTIATE_TEST_SUITE_P(Samples, FullSizeBloom, testing::Values(1, 4));

}  // namespace
}  // namespace kachel::test
