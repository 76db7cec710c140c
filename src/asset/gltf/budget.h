#pragma once

#include <algorithm>

#include "asset/gltf/json.h"
#include "asset/gltf/limits.h"

namespace kachel::gltf {

/// Keeps memory and time in proportion to the input. Whatever a file can multiply, by sharing data or by merely
/// stating a size, is paid for here before it is allocated.
class Budget {
public:
    void add_input(size_t bytes) { input_ += bytes; }
    size_t input_left() const { return size_t(kMaxInputBytes - std::min<uint64_t>(input_, kMaxInputBytes)); }

    /// Whether to go on: false, with a failure at `place`, once the budget is spent.
    bool spend(uint64_t bytes, Json place) {
        const uint64_t limit = std::min(kFreeDecodedBytes + kDecodedBytesPerInputByte * input_, kMaxDecodedBytes);
        spent_ += bytes;
        if (spent_ > limit) {
            place.fail("with this, the model would decode to {} MiB; the limit for {} bytes of input is {} MiB",
                       (spent_ + kMiB - 1) / kMiB, input_, limit / kMiB);
        }
        return !place.failed();
    }

private:
    uint64_t input_ = 0;
    uint64_t spent_ = 0;
};

}  // namespace kachel::gltf
