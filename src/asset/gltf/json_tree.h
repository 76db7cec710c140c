#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "kachel/base/result.h"
#include "kachel/base/span.h"

namespace kachel::gltf {

/// Parsed JSON in three flat arrays. Unlike a tree of maps it takes a handful of allocations, and each value knows
/// its parent, so that a path costs nothing until a message needs one.
struct JsonTree {
    enum class Type : uint8_t { Null, Boolean, Number, String, Array, Object };

    struct Range {
        uint32_t first;
        uint32_t size;
    };

    struct Value {
        Type type;
        uint32_t parent;
        Range key;  ///< In `text`. For an element of an array, `first` is its index.
        union {
            double number;   ///< Also a boolean, as 0 or 1.
            Range contents;  ///< A string's, in `text`; an array's or an object's, in `children`.
        };
    };

    /// UTF-8, with or without a byte-order mark. A syntax error names its line and column.
    static Result<JsonTree> parse(Bytes source);

    /// The order of an object's members. Most keys differ in length, which is quicker to compare than text.
    static bool precedes(std::string_view a, std::string_view b) {
        return a.size() != b.size() ? a.size() < b.size() : a < b;
    }

    std::string_view string(Range range) const { return {text.data() + range.first, range.size}; }
    /// Such as `meshes[2].name`; empty for the root.
    std::string path(uint32_t value) const;

    std::vector<Value> values;  ///< In the order of the source, so the root is first.
    std::vector<uint32_t> children;
    std::string text;
};

}  // namespace kachel::gltf
