#pragma once

#include <algorithm>
#include <cstdint>

namespace kachel {

/// In pixels.
struct Size {
    int width = 0;
    int height = 0;

    bool empty() const { return width <= 0 || height <= 0; }
    uint64_t area() const { return empty() ? 0 : uint64_t(width) * uint64_t(height); }
    friend bool operator==(Size a, Size b) { return a.width == b.width && a.height == b.height; }
    friend bool operator!=(Size a, Size b) { return !(a == b); }
};

/// In pixels from the top left corner, on every back end and output.
struct Rect {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    static Rect covering(Size size) { return {0, 0, size.width, size.height}; }

    Size size() const { return {width, height}; }
    bool empty() const { return size().empty(); }
    Rect intersection(Rect other) const {
        const int left = std::max(x, other.x);
        const int top = std::max(y, other.y);
        const int64_t right = std::min(int64_t{x} + width, int64_t{other.x} + other.width);
        const int64_t bottom = std::min(int64_t{y} + height, int64_t{other.y} + other.height);
        return right > left && bottom > top ? Rect{left, top, int(right - left), int(bottom - top)} : Rect{};
    }
    /// The smallest rectangle around both.
    Rect united(Rect other) const {
        if (empty() || other.empty()) return empty() ? other : *this;
        const int left = std::min(x, other.x);
        const int top = std::min(y, other.y);
        return {left, top, std::max(x + width, other.x + other.width) - left,
                std::max(y + height, other.y + other.height) - top};
    }
    friend bool operator==(Rect a, Rect b) { return a.x == b.x && a.y == b.y && a.size() == b.size(); }
    friend bool operator!=(Rect a, Rect b) { return !(a == b); }
};

}  // namespace kachel
