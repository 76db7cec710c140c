#include "support/pictures.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <stdexcept>

namespace kachel::test {
namespace {

constexpr int kWindow = 8;

void require_same_size(const Image& a, const Image& b) {
    if (a.size != b.size || a.size.empty()) throw std::invalid_argument("the pictures are empty, or differ in size");
}

std::vector<int> differences(const Image& a, const Image& b) {
    require_same_size(a, b);
    std::vector<int> levels(a.pixels.size());
    for (size_t i = 0; i < levels.size(); ++i) levels[i] = std::abs(a.pixels[i] - b.pixels[i]);
    return levels;
}

double window_ssim(const Image& a, const Image& b, int left, int top, int channel) {
    double mean_a = 0;
    double mean_b = 0;
    double squares = 0;
    double products = 0;
    for (int i = 0; i < kWindow * kWindow; ++i) {
        const size_t at = (size_t(top + i / kWindow) * a.size.width + left + i % kWindow) * 4 + channel;
        const double x = a.pixels[at];
        const double y = b.pixels[at];
        mean_a += x / (kWindow * kWindow);
        mean_b += y / (kWindow * kWindow);
        squares += (x * x + y * y) / (kWindow * kWindow);
        products += x * y / (kWindow * kWindow);
    }
    constexpr double kDarkness = 2.55 * 2.55;
    constexpr double kFlatness = 7.65 * 7.65;
    const double mean_squares = mean_a * mean_a + mean_b * mean_b;
    return (2 * mean_a * mean_b + kDarkness) * (2 * (products - mean_a * mean_b) + kFlatness) /
           ((mean_squares + kDarkness) * (squares - mean_squares + kFlatness));
}

}  // namespace

int max_difference(const Image& a, const Image& b) {
    const std::vector<int> levels = differences(a, b);
    return *std::max_element(levels.begin(), levels.end());
}

double mean_difference(const Image& a, const Image& b) {
    const std::vector<int> levels = differences(a, b);
    return std::accumulate(levels.begin(), levels.end(), 0.0) / double(levels.size());
}

double share_differing(const Image& a, const Image& b, int levels) {
    const std::vector<int> all = differences(a, b);
    double count = 0;
    for (auto pixel = all.begin(); pixel != all.end(); pixel += 4)
        count += *std::max_element(pixel, pixel + 4) > levels;
    return count / double(a.size.area());
}

double ssim(const Image& a, const Image& b) {
    require_same_size(a, b);
    double sum = 0;
    double windows = 0;
    for (int top = 0; top + kWindow <= a.size.height; top += kWindow / 2) {
        for (int left = 0; left + kWindow <= a.size.width; left += kWindow / 2) {
            for (int channel = 0; channel < 3; ++channel, ++windows) sum += window_ssim(a, b, left, top, channel);
        }
    }
    return sum / windows;
}

}  // namespace kachel::test
