#include "tile/page/markup.h"

#include "tile/text.h"

namespace kachel::tile {

std::string escaped(std::string_view text) {
    std::string safe;
    for (const char c : printable(text, 2000)) {
        const bool is_special = std::string_view("&<>\"'").find(c) != std::string_view::npos;
        safe += is_special ? fmt::format("&#{};", int(c)) : std::string(1, c);
    }
    return safe;
}

}  // namespace kachel::tile
