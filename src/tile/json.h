#pragma once

#include <nlohmann/json.hpp>

namespace kachel::tile {

using Json = nlohmann::ordered_json;

/// Of the report. It changes only if a field is removed or changes its meaning.
inline constexpr int kReportVersion = 1;

}  // namespace kachel::tile
