#pragma once

#include <cstdint>

namespace kachel {

/// Names a slot in a registry. The generation tells a live object from an earlier one in the same slot.
template <class Tag>
struct Handle {
    uint32_t index = 0;
    uint32_t generation = 0;  ///< 0 in the null handle only.

    explicit operator bool() const { return generation != 0; }
    friend bool operator==(Handle a, Handle b) { return a.index == b.index && a.generation == b.generation; }
    friend bool operator!=(Handle a, Handle b) { return !(a == b); }
};

}  // namespace kachel
