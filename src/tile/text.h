#pragma once

#include <string>
#include <string_view>

/// Labels, paths and commands are other people's bytes. These make them fit to show.
namespace kachel::tile {

/// With U+FFFD for each byte that is not part of a UTF-8 character.
std::string valid_utf8(std::string_view text);

/// Valid UTF-8, with '?' for whatever steers a terminal or reorders text, and cut in the middle if it is too long.
std::string printable(std::string_view text, size_t max_characters = 1000);

/// In valid UTF-8.
size_t count_characters(std::string_view text);

}  // namespace kachel::tile
