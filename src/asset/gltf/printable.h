#pragma once

#include <string>
#include <string_view>

namespace kachel::gltf {

/// Text from a file, made fit for a terminal: control characters and broken UTF-8 are escaped, and the middle of a
/// text longer than `max_bytes` is left out.
std::string printable(std::string_view text, size_t max_bytes = 100);

}  // namespace kachel::gltf
