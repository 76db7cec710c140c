#pragma once

#include <cstddef>
#include <iterator>
#include <type_traits>

namespace kachel {

/// A view of contiguous elements that somebody else owns: C++20's `std::span`.
template <class T>
class Span {
public:
    constexpr Span() = default;
    constexpr Span(T* data, size_t size) : data_(data), size_(size) {}
    template <class Range,
              class = std::enable_if_t<std::is_convertible_v<decltype(std::data(std::declval<Range&>())), T*>>>
    constexpr Span(Range&& range)
        : data_(std::data(range)), size_(std::size(range)) {}  // NOLINT(bugprone-forwarding-reference-overload)

    constexpr T* data() const { return data_; }
    constexpr size_t size() const { return size_; }
    constexpr bool empty() const { return size_ == 0; }
    constexpr T* begin() const { return data_; }
    constexpr T* end() const { return data_ + size_; }
    constexpr T& operator[](size_t index) const { return data_[index]; }
    constexpr Span subspan(size_t offset, size_t count) const { return {data_ + offset, count}; }

private:
    T* data_ = nullptr;
    size_t size_ = 0;
};

using Bytes = Span<const unsigned char>;

/// The memory of a contiguous range's elements.
template <class Range>
Bytes as_bytes(const Range& range) {
    return {reinterpret_cast<const unsigned char*>(std::data(range)), std::size(range) * sizeof(*std::data(range))};
}

}  // namespace kachel
