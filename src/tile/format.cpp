#include "kachel/tile/format.h"

#include <iterator>

namespace kachel {
namespace {

struct FormatInfo {
    std::string_view name;
    int bytes;
};

constexpr FormatInfo kFormats[] = {
    {"R8", 1},         {"RG8", 2},    {"RGBA8", 4}, {"SRGB8_A8", 4}, {"RGB565", 2},  {"RGB10_A2", 4},
    {"R11G11B10F", 4}, {"RGB9E5", 4}, {"R16F", 2},  {"RG16F", 4},    {"RGBA16F", 8}, {"R32F", 4},
    {"RGBA32F", 16},   {"D16", 2},    {"D24", 4},   {"D24S8", 4},    {"D32F", 4},
};
static_assert(std::size(kFormats) == kFormatCount);

}  // namespace

std::string_view name_of(Format format) {
    return kFormats[int(format)].name;
}
int bytes_per_pixel(Format format) {
    return kFormats[int(format)].bytes;
}

}  // namespace kachel
