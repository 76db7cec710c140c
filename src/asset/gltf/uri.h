#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kachel/base/result.h"

/// The syntax of URIs.
namespace kachel::gltf {

/// In lower case, without the colon; empty for a relative reference.
std::string scheme_of(std::string_view uri);

/// A `%` that two hexadecimal digits do not follow stands for itself.
std::string percent_decode(std::string_view text);

/// The contents of a `data:` URI (RFC 2397).
Result<std::vector<unsigned char>> decode_data_uri(std::string_view uri);

}  // namespace kachel::gltf
