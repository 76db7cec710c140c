#include "rules/index_order.h"

#include <algorithm>
#include <cstring>
#include <vector>

namespace kachel::doctor {
namespace {

template <class Index>
IndexOrder analyze(Span<const unsigned char> bytes, bool restarts) {
    struct Vertex {
        uint32_t index = 0;
        uint32_t miss = 0;  ///< The number of its latest. 0 in an empty slot.
    };
    const size_t count = bytes.size() / sizeof(Index);
    int bits = 1;
    while (size_t{1} << bits < 2 * count) ++bits;
    std::vector<Vertex> table(size_t{1} << bits);

    IndexOrder order;
    uint32_t least = UINT32_MAX, greatest = 0;
    for (size_t i = 0; i < count; ++i) {
        Index index = 0;
        std::memcpy(&index, bytes.data() + i * sizeof index, sizeof index);
        if (restarts && index == Index(-1)) continue;
        ++order.indices;
        least = std::min<uint32_t>(least, index);
        greatest = std::max<uint32_t>(greatest, index);

        size_t slot = index * uint64_t{0x9E3779B97F4A7C15} >> (64 - bits);
        while (table[slot].miss != 0 && table[slot].index != index) slot = (slot + 1) & (table.size() - 1);
        Vertex& vertex = table[slot];
        order.distinct += vertex.miss == 0;
        if (vertex.miss == 0 || order.misses - vertex.miss >= kVertexCacheEntries) vertex = {index, ++order.misses};
    }
    order.range = order.indices == 0 ? 0 : uint64_t{greatest} - least + 1;
    return order;
}

}  // namespace

IndexOrder analyze_indices(Span<const unsigned char> bytes, int index_size, bool restarts) {
    if (index_size == 1) return analyze<uint8_t>(bytes, restarts);
    return index_size == 2 ? analyze<uint16_t>(bytes, restarts) : analyze<uint32_t>(bytes, restarts);
}

}  // namespace kachel::doctor
