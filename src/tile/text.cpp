#include "tile/text.h"

#include <algorithm>
#include <cstddef>
#include <vector>

namespace kachel::tile {
namespace {

struct Character {
    char32_t code;
    std::string_view bytes;
};

constexpr Character kReplacement{0xFFFD, "\xEF\xBF\xBD"};

bool is_continuation(char byte) {
    return (byte & 0xC0) == 0x80;
}

Character take_character(std::string_view& text) {
    const auto lead = static_cast<unsigned char>(text[0]);
    const size_t length = lead < 0xC0 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    const std::string_view bytes = text.substr(0, length);
    char32_t code = length == 1 ? lead : lead & (0xFF >> length);
    for (const char byte : bytes.substr(1)) code = code << 6 | (byte & 0x3F);

    constexpr char32_t kFirstOfLength[] = {0, 0x80, 0x800, 0x10000, 0x110000};
    const bool is_valid = bytes.size() == length && std::all_of(bytes.begin() + 1, bytes.end(), is_continuation) &&
                          code >= kFirstOfLength[length - 1] && code < kFirstOfLength[length] &&
                          (code < 0xD800 || code > 0xDFFF);
    text.remove_prefix(is_valid ? length : 1);
    return is_valid ? Character{code, bytes} : kReplacement;
}

bool is_control(char32_t code) {
    const bool breaks_or_reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return code < ' ' || (code >= 0x7F && code <= 0x9F) || breaks_or_reorders;
}

}  // namespace

std::string valid_utf8(std::string_view text) {
    std::string valid;
    while (!text.empty()) valid += take_character(text).bytes;
    return valid;
}

std::string printable(std::string_view text, size_t max_characters) {
    std::vector<std::string_view> characters;
    while (!text.empty()) {
        const Character character = take_character(text);
        characters.push_back(is_control(character.code) ? "?" : character.bytes);
    }
    // Similar names differ at their end, so some of that stays.
    const size_t ending = max_characters / 3;
    if (characters.size() > max_characters) {
        *characters.erase(characters.begin() + std::ptrdiff_t(max_characters - ending - 1),
                          characters.end() - std::ptrdiff_t(ending + 1)) = "\xE2\x80\xA6";
    }
    std::string shown;
    for (const std::string_view character : characters) shown += character;
    return shown;
}

size_t count_characters(std::string_view text) {
    return text.size() - size_t(std::count_if(text.begin(), text.end(), is_continuation));
}

}  // namespace kachel::tile
