#pragma once

#include <algorithm>
#include <array>

#include "kachel/base/rect.h"

namespace kachel {

inline Size half_of(Size size) {
    return {std::max(size.width / 2, 1), std::max(size.height / 2, 1)};
}

/// The pixels along one axis that a pixel of the halved image covers, with their shares of it.
/// Where the length is odd there are three, so that no row or column is dropped.
struct HalvingTaps {
    int first;
    int count;
    std::array<float, 3> weights;

    HalvingTaps(int index, int full_length) : first(2 * index), count(2), weights{0.5F, 0.5F} {
        if (full_length == 1) {
            count = 1;
            weights = {1};
        } else if (full_length % 2 != 0) {
            const int half = full_length / 2;
            const float share = 1 / float(full_length);
            count = 3;
            weights = {float(half - index) * share, float(half) * share, float(index + 1) * share};
        }
    }
};

/// The average of `read(x, y)` over what the pixel at (`half_x`, `half_y`) of the halved image covers.
template <class Read>
auto halved_pixel(Size full, int half_x, int half_y, Read read) {
    const HalvingTaps columns(half_x, full.width);
    const HalvingTaps rows(half_y, full.height);
    decltype(read(0, 0)) sum(0);
    for (int j = 0; j < rows.count; ++j) {
        for (int i = 0; i < columns.count; ++i) {
            sum += read(columns.first + i, rows.first + j) * (columns.weights[i] * rows.weights[j]);
        }
    }
    return sum;
}

}  // namespace kachel
