#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <type_traits>

/// Enough of GLSL's `float` and `vec3` to compile a shader's arithmetic as C++. An operation has the highest precision
/// of its operands, as in GLSL ES, and `mediump` is the least that the language allows: half floats with no denormals.
namespace kachel::test::glsl {

enum class Precision { Literal, Half, Full };

inline float round_to_half(float value) {
    if (std::abs(value) < 0x1p-14F) return 0;
    if (std::abs(value) >= 65520) return value * INFINITY;
    int exponent = 0;
    const float mantissa = std::frexp(value, &exponent);
    return std::ldexp(std::nearbyint(mantissa * 2048), exponent - 11);
}

template <Precision P>
struct Number {
    Number(double given) : value(P == Precision::Half ? round_to_half(float(given)) : float(given)) {}
    template <Precision Other>
    Number(Number<Other> other) : Number(other.value) {}

    float value;
};

template <Precision P>
struct Vector {
    Vector(Number<P> red, Number<P> green, Number<P> blue) : r(red), g(green), b(blue) {}
    template <Precision Other>
    Vector(Vector<Other> other) : Vector(other.r, other.g, other.b) {}

    Number<P> r, g, b;
};

template <class T>
inline constexpr bool kIsVector = false;
template <Precision P>
inline constexpr bool kIsVector<Vector<P>> = true;

template <class T>
inline constexpr Precision kPrecisionOf = Precision::Literal;
template <Precision P>
inline constexpr Precision kPrecisionOf<Number<P>> = P;

template <class T>
auto component(T operand, int index) {
    if constexpr (kIsVector<T>) {
        return index == 0 ? operand.r : index == 1 ? operand.g : operand.b;
    } else {
        return operand;
    }
}

template <class R, class G, class B>
auto make_vector(R r, G g, B b) {
    return Vector<std::max({kPrecisionOf<R>, kPrecisionOf<G>, kPrecisionOf<B>})>(r, g, b);
}

template <class T>
auto make_vector(T all) {
    return make_vector(all, all, all);
}

template <class Operation, class... Operands>
auto evaluate(Operation operation, Operands... operands) {
    if constexpr ((kIsVector<Operands> || ...)) {
        const auto at = [&](int index) { return evaluate(operation, component(operands, index)...); };
        return make_vector(at(0), at(1), at(2));
    } else {
        using Result = Number<std::max({kPrecisionOf<Operands>...})>;
        return Result(operation(Result(operands).value...));
    }
}

// clang-format off
template <class A, class B> auto operator+(A a, B b) { return evaluate(std::plus<>(), a, b); }
template <class A, class B> auto operator-(A a, B b) { return evaluate(std::minus<>(), a, b); }
template <class A, class B> auto operator*(A a, B b) { return evaluate(std::multiplies<>(), a, b); }
template <class A, class B> auto operator/(A a, B b) { return evaluate(std::divides<>(), a, b); }
template <class A> auto abs(A a) { return evaluate([](float x) { return std::abs(x); }, a); }
template <class A> auto sqrt(A a) { return evaluate([](float x) { return std::sqrt(x); }, a); }
// These two let a NaN through, which a GPU may.
template <class A, class B> auto min(A a, B b) { return evaluate([](float x, float y) { return std::min(x, y); }, a, b); }
template <class A, class B> auto max(A a, B b) { return evaluate([](float x, float y) { return std::max(x, y); }, a, b); }
template <class A> auto clamp(A a, double low, double high) { return min(max(a, low), high); }
template <class A, class B, class T> auto mix(A a, B b, T t) { return a * (1.0 - t) + b * t; }
// clang-format on

/// What stands for a precision qualifier.
template <Precision P>
struct Types {
    using Float = Number<P>;
    using vec3 = Vector<P>;
};

}  // namespace kachel::test::glsl
