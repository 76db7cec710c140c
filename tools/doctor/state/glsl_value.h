#pragma once

#include <array>
#include <unordered_map>

#include "state/glsl_tokens.h"

namespace kachel::doctor::glsl {

/// A scalar, a vector or a short array of either, as far as it is known.
struct Value {
    static constexpr int kCapacity = 24;

    int size = 0;          ///< 0 if nothing is known.
    int element_size = 1;  ///< Of an array's elements.
    bool is_integer = false;
    std::array<double, kCapacity> parts{};  ///< Not a number where unknown.

    static Value of(double scalar, bool is_integer) { return {1, 1, is_integer, {scalar}}; }
    /// Of a scalar or vector type, with no part known. Nothing for any other name.
    static Value of_type(std::string_view name);

    bool is(double scalar) const { return size == 1 && parts[0] == scalar; }
    bool is_known() const;
};

/// The values of variables, and under a function's name what any call of it returns.
using Values = std::unordered_map<std::string_view, Value>;

/// Nothing if the tokens are not one expression without side effects.
Value evaluate(Tokens expression, const Values& values);

/// The index that a letter of a swizzle stands for, or -1.
int component_of(char letter);

}  // namespace kachel::doctor::glsl
