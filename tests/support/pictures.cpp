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

}  // namespace kachel::test
