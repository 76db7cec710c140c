#include "rules/phrases.h"

#include <fmt/core.h>

namespace kachel::doctor {

std::string counted(uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string text_of(Size size) {
    return fmt::format("{}x{}", size.width, size.height);
}

std::string text_of(Rect rect) {
    return fmt::format("{} at ({}, {})", text_of(rect.size()), rect.x, rect.y);
}

std::string text_of_bytes(uint64_t bytes) {
    if (bytes < 1000) return counted(bytes, "byte");
    const auto size = double(bytes);
    return bytes < 1'000'000 ? fmt::format("{:.1f} kB", size / 1e3) : fmt::format("{:.1f} MB", size / 1e6);
}

std::string describe(const Target& target) {
    if (!target.label.empty()) return fmt::format("framebuffer {} '{}'", target.name, target.label);
    for (const int slot : SlotsOf(target.attached)) return *target.images[slot].name;
    return fmt::format("framebuffer {}", target.name);
}

std::string describe_program(const Bindings& bindings) {
    return bindings.program ? describe(*bindings.program) : "a program pipeline";
}

std::string sentence(std::string text) {
    if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] += 'A' - 'a';
    return text;
}

}  // namespace kachel::doctor
