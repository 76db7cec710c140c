#pragma once

#include <string>
#include <string_view>
#include <type_traits>

#include <fmt/core.h>

namespace kachel::tile {

/// HTML. Text gets into it only through `markup`, which escapes it.
struct Markup {
    std::string html;

    Markup& operator+=(const Markup& more) {
        html += more.html;
        return *this;
    }
};

/// Printable, and safe both between tags and in a quoted attribute.
std::string escaped(std::string_view text);

/// Fills a pattern as `fmt::format` does, and escapes each argument that is text.
template <size_t Length, class... Arguments>
Markup markup(const char (&pattern)[Length], const Arguments&... arguments) {
    [[maybe_unused]] const auto safe = [](const auto& argument) -> decltype(auto) {
        using Argument = std::decay_t<decltype(argument)>;
        if constexpr (std::is_same_v<Argument, Markup>) {
            return std::string_view(argument.html);
        } else if constexpr (std::is_arithmetic_v<Argument>) {
            return argument;
        } else {
            return escaped(argument);
        }
    };
    return {fmt::format(fmt::runtime(pattern), safe(arguments)...)};
}

/// Nothing, if there is no text.
template <size_t Length>
Markup markup_if(const char (&pattern)[Length], std::string_view text) {
    return text.empty() ? Markup() : markup(pattern, text);
}

}  // namespace kachel::tile
