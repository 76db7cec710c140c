#include "asset/geometry/weld.h"

#include <cstring>

namespace kachel::geometry {
namespace {

using Key = std::array<float, 8>;

uint64_t hash(const Key& key) {
    uint64_t state = 0;
    for (const float component : key) {
        const float without_negative_zero = component + 0.0F;
        uint32_t bits = 0;
        std::memcpy(&bits, &without_negative_zero, sizeof bits);
        state = (state ^ bits) * 0x9E3779B97F4A7C15U;
        state ^= state >> 32;
    }
    return state;
}

}  // namespace

std::vector<uint32_t> find_first_equal_vertices(const GeometryData& data, int uv_set) {
    const auto key_of = [&](uint32_t vertex) {
        const Vec3 position = data.positions[vertex];
        const Vec3 normal = data.normals[vertex];
        const Vec2 uv = data.uvs[uv_set][vertex];
        return Key{position.x, position.y, position.z, normal.x, normal.y, normal.z, uv.x, uv.y};
    };

    // An open-addressed table of vertex indices, at most half full.
    constexpr uint32_t kFree = ~uint32_t{0};
    size_t slot_count = 1;
    while (slot_count < 2 * data.positions.size()) slot_count *= 2;
    std::vector<uint32_t> table(slot_count, kFree);

    std::vector<uint32_t> first(data.positions.size());
    for (uint32_t vertex = 0; vertex < first.size(); ++vertex) {
        const Key key = key_of(vertex);
        size_t slot = hash(key) & (slot_count - 1);
        while (table[slot] != kFree && key_of(table[slot]) != key) slot = (slot + 1) & (slot_count - 1);
        if (table[slot] == kFree) table[slot] = vertex;
        first[vertex] = table[slot];
    }
    return first;
}

}  // namespace kachel::geometry
