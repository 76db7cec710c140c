#pragma once

#include <cstdint>
#include <vector>

#include "kachel/base/span.h"

namespace kachel::gltf {

enum class Component : uint8_t { Int8, Uint8, Int16, Uint16, Uint32, Float };

constexpr size_t size_of(Component component) {
    return component <= Component::Uint8 ? 1 : component <= Component::Uint16 ? 2 : 4;
}

/// How one element lies in memory.
struct ElementFormat {
    Component component = Component::Float;
    uint8_t rows = 1;
    uint8_t columns = 1;
    bool normalized = false;

    size_t width() const { return size_t{rows} * columns; }
    /// Each column of a matrix starts on a multiple of four bytes.
    size_t column_bytes() const {
        const size_t bytes = rows * size_of(component);
        return columns > 1 ? (bytes + 3) / 4 * 4 : bytes;
    }
    size_t bytes() const { return columns * column_bytes(); }
};

/// Which elements to read, in order. Empty: all of them.
using Selection = Span<const uint32_t>;

/// Typed elements in memory that is known to hold them, at any alignment. Any thread may read them.
struct Accessor {
    uint32_t index = 0;  ///< In the file.
    ElementFormat format;
    size_t count = 0;
    const unsigned char* data = nullptr;  ///< Null: zeros.
    size_t stride = 0;
    std::vector<uint32_t> sparse_indices;  ///< Increasing, and below `count`.
    const unsigned char* sparse_values = nullptr;

    size_t count_in(Selection selection) const { return selection.empty() ? count : selection.size(); }

    /// Writes each selected element as `format.width()` floats, and starts the next `out_stride` bytes further on.
    void read_floats(Selection selection, void* out, size_t out_stride) const;
    /// Of unsigned scalars.
    std::vector<uint32_t> read_integers() const;
};

}  // namespace kachel::gltf
