#pragma once

#include <cstdint>
#include <random>
#include <vector>

namespace kachel::test {

using File = std::vector<uint8_t>;

/// A copy, so that a sanitizer sees any read past its end.
inline File first_bytes(const File& file, size_t count) {
    return {file.data(), file.data() + count};
}

/// With up to three bytes overwritten.
inline File mutated(File file, std::mt19937& random) {
    for (uint32_t count = 1 + random() % 3; count > 0; --count) {
        const size_t index = random() % file.size();
        file[index] = uint8_t(random());
    }
    return file;
}

inline File noise(size_t count) {
    std::mt19937 random(1);
    File bytes(count);
    for (uint8_t& byte : bytes) byte = uint8_t(random());
    return bytes;
}

}  // namespace kachel::test
