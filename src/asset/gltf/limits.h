#pragma once

#include <cstddef>
#include <cstdint>

/// Far above any real model. docs/gltf.md has the same table.
namespace kachel::gltf {

inline constexpr uint64_t kMiB = uint64_t{1} << 20;

/// The model and every file that it names, together: the most that a GLB header can state.
inline constexpr size_t kMaxInputBytes = 0xFFFF'FFFF;
inline constexpr size_t kMaxJsonDepth = 128;
inline constexpr size_t kMaxJsonValues = 40'000'000;
inline constexpr size_t kMaxNodes = 2'000'000;
/// Each node's primitives, summed over the scene.
inline constexpr size_t kMaxDrawnPrimitives = 2'000'000;
inline constexpr size_t kMaxAccessorElements = 500'000'000;
inline constexpr size_t kMaxMorphTargets = 4096;
inline constexpr size_t kMaxJoints = 65536;
inline constexpr size_t kMaxWarnings = 100;

/// Decoded data may take a fixed amount, and more for each byte of input, up to a ceiling.
inline constexpr uint64_t kFreeDecodedBytes = 512 * kMiB;
inline constexpr uint64_t kDecodedBytesPerInputByte = 256;
inline constexpr uint64_t kMaxDecodedBytes = 8192 * kMiB;

}  // namespace kachel::gltf
