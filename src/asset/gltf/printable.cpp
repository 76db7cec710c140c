#include "asset/gltf/printable.h"

#include <algorithm>

#include <fmt/core.h>

namespace kachel::gltf {
namespace {

bool is_continuation(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

/// The length of the character that `text` starts with, or 0 if that is a control or not UTF-8.
size_t printable_length(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text[0]);
    if (lead < 0x80) return lead >= 0x20 && lead != 0x7F ? 1 : 0;
    const size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
    if (!std::all_of(text.begin() + 1, text.begin() + length, is_continuation)) return 0;
    const bool is_c1_control = lead == 0xC2 && static_cast<unsigned char>(text[1]) < 0xA0;
    return is_c1_control ? 0 : length;
}

std::string escaped(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const size_t length = printable_length(text);
        if (length == 0) result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
        result += text.substr(0, length);
        text.remove_prefix(std::max<size_t>(length, 1));
    }
    return result;
}

}  // namespace

std::string printable(std::string_view text, size_t max_bytes) {
    if (text.size() <= max_bytes) return escaped(text);
    size_t head = max_bytes / 2;
    size_t tail = text.size() - head;
    while (head > 0 && is_continuation(text[head])) --head;
    while (tail < text.size() && is_continuation(text[tail])) ++tail;
    return escaped(text.substr(0, head)) + "..." + escaped(text.substr(tail));
}

}  // namespace kachel::gltf
