#include "asset/gltf/container.h"

#include <cstdint>

#include "base/fail.h"

namespace kachel::gltf {
namespace {

constexpr uint32_t kMagic = 0x46546C67;        // "glTF"
constexpr uint32_t kJsonChunk = 0x4E4F534A;    // "JSON"
constexpr uint32_t kBinaryChunk = 0x004E4942;  // "BIN"
constexpr size_t kHeaderSize = 12;
constexpr size_t kChunkHeaderSize = 8;

uint32_t word_at(Bytes file, size_t offset) {
    uint32_t word = 0;
    for (size_t i = 0; i < 4; ++i) word |= uint32_t{file[offset + i]} << (8 * i);
    return word;
}

Result<Container> open_glb(Bytes file) {
    if (file.size() < kHeaderSize) return invalid("GLB header: the file is cut short after {} bytes", file.size());
    if (const uint32_t version = word_at(file, 4); version != 2) {
        return invalid("GLB header: the version is {}, but only 2 is supported", version);
    }
    const size_t length = word_at(file, 8);
    if (length > file.size()) {
        return invalid("GLB header: the file is cut short: it has {} bytes of {}", file.size(), length);
    }
    if (length < kHeaderSize + kChunkHeaderSize || word_at(file, kHeaderSize + 4) != kJsonChunk) {
        return invalid("GLB chunk at byte {}: the first chunk must be JSON", kHeaderSize);
    }

    Container container;
    for (size_t offset = kHeaderSize; length - offset >= kChunkHeaderSize && !container.binary_chunk;) {
        const size_t size = word_at(file, offset);
        const size_t start = offset + kChunkHeaderSize;
        if (size > length - start) {
            return invalid("GLB chunk at byte {}: it is cut short: it has {} bytes of {}", offset, length - start,
                           size);
        }
        if (offset == kHeaderSize) container.json = file.subspan(start, size);
        if (word_at(file, offset + 4) == kBinaryChunk) container.binary_chunk = file.subspan(start, size);
        offset = start + size;
    }
    return container;
}

}  // namespace

Result<Container> open_container(Bytes file) {
    if (file.size() >= 4 && word_at(file, 0) == kMagic) return open_glb(file);
    return Container{file};
}

}  // namespace kachel::gltf
