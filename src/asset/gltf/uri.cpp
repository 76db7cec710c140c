#include "asset/gltf/uri.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>

#include "asset/gltf/printable.h"
#include "base/fail.h"

namespace kachel::gltf {
namespace {

constexpr uint8_t kNotADigit = 0xFF;

constexpr std::array<uint8_t, 256> kBase64Digits = [] {
    constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<uint8_t, 256> digits{};
    for (uint8_t& digit : digits) digit = kNotADigit;
    for (size_t i = 0; i < kAlphabet.size(); ++i) digits[uint8_t(kAlphabet[i])] = uint8_t(i);
    return digits;
}();

/// Padding is optional, and lines may be wrapped.
Result<std::vector<unsigned char>> decode_base64(std::string_view text) {
    text = text.substr(0, text.find_last_not_of("= \t\r\n") + 1);
    std::vector<unsigned char> bytes(text.size() / 4 * 3 + 2);
    unsigned char* out = bytes.data();
    uint32_t bits = 0;
    int bit_count = 0;
    for (size_t i = 0; i < text.size(); ++i) {
        const uint8_t digit = kBase64Digits[uint8_t(text[i])];
        if (digit == kNotADigit) {
            if (std::string_view(" \t\r\n").find(text[i]) != std::string_view::npos) continue;
            return invalid("character {} of the data, \"{}\", is not base64", i + 1, printable(text.substr(i, 1)));
        }
        bits = bits << 6 | digit;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            *out++ = uint8_t(bits >> bit_count);
        }
    }
    bytes.resize(size_t(out - bytes.data()));
    return bytes;
}

/// Of ASCII only, whatever the locale.
std::string lower_case(std::string_view text) {
    std::string result(text);
    for (char& letter : result) letter = letter >= 'A' && letter <= 'Z' ? char(letter - 'A' + 'a') : letter;
    return result;
}

}  // namespace

std::string scheme_of(std::string_view uri) {
    const size_t colon = uri.find(':');
    if (colon == std::string_view::npos) return {};
    const std::string scheme = lower_case(uri.substr(0, colon));
    const bool well_formed = !scheme.empty() && scheme[0] >= 'a' &&
                             scheme.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+-.") == std::string::npos;
    return well_formed ? scheme : std::string();
}

std::string percent_decode(std::string_view text) {
    std::string decoded;
    decoded.reserve(text.size());
    for (size_t i = 0; i < text.size(); ++i) {
        uint8_t byte = 0;
        const char* digits = text.data() + i + 1;
        const bool is_escape =
            text[i] == '%' && i + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        decoded += is_escape ? char(byte) : text[i];
        if (is_escape) i += 2;
    }
    return decoded;
}

Result<std::vector<unsigned char>> decode_data_uri(std::string_view uri) {
    const size_t comma = uri.find(',');
    if (comma == std::string_view::npos) return invalid("the data URI has no comma before its data");
    std::string_view data = uri.substr(comma + 1);
    std::string unescaped;
    if (data.find('%') != std::string_view::npos) data = unescaped = percent_decode(data);
    if (lower_case(uri.substr(0, comma + 1)).find(";base64,") != std::string::npos) return decode_base64(data);
    return std::vector<unsigned char>(data.begin(), data.end());
}

}  // namespace kachel::gltf
