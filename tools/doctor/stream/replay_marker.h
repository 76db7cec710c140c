#pragma once

#include <optional>
#include <string_view>

#include "stream/call.h"

namespace kachel::doctor {

/// What `eglretrace --markers` says, by `glDebugMessageInsert`, before it replays a call of OpenGL ES.
struct ReplayMarker {
    uint64_t number;
    std::string_view call;  ///< As apitrace prints it, from the function's name on.
};

/// `arguments` are those of a `glDebugMessageInsert`.
bool is_replay_marker(const uint64_t* arguments);
ReplayMarker parse_replay_marker(std::string_view text);

}  // namespace kachel::doctor
