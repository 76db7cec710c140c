#include "support/pictures.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <stdexcept>

namespace kachel::test {
namespace {

void require_same_size(const Image& a, const Image& b) {
    if (a.size != b.size || a.size.empty()) throw std::invalid_argument("the pictures are empty, or differ in size");
}

std::vector<int> differences(const Image& a, const Image& b) {
    require_same_size(a, b);
    std::vector<int> levels(a.pixels.size());
    for (size_t i = 0; i < levels.size(); ++i) levels[i] = std::abs(a.pixels[i] - b.pixels[i]);
    return levels;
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

bool differ_only_by_rounding(const Image& a, const Image& b) {
    if (share_differing(a, b, 0) > 0.001) return false;
    const int width = b.size.width;
    for (size_t at = 0; at < a.pixels.size(); ++at) {
        if (std::abs(a.pixels[at] - b.pixels[at]) <= 1) continue;
        const int x = int(at / 4) % width, y = int(at / 4) / width;
        int lowest = 255, highest = 0;
        for (int row = std::max(y - 1, 0); row <= std::min(y + 1, b.size.height - 1); ++row) {
            for (int column = std::max(x - 1, 0); column <= std::min(x + 1, width - 1); ++column) {
                const int level = b.pixels[(size_t(row) * width + column) * 4 + at % 4];
                lowest = std::min(lowest, level);
                highest = std::max(highest, level);
            }
        }
        if (std::abs(a.pixels[at] - b.pixels[at]) > highest - lowest) return false;
    }
    return true;
}

}  // namespace kachel::test
