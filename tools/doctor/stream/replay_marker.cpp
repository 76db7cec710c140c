#include "stream/replay_marker.h"

#include <charconv>

#include "stream/api.h"

namespace kachel::doctor {

bool is_replay_marker(const uint64_t* arguments) {
    constexpr uint32_t kApitraceId = 0xA3ACE001;
    return arguments[0] == GL_DEBUG_SOURCE_THIRD_PARTY && arguments[1] == GL_DEBUG_TYPE_MARKER &&
           uint32_t(arguments[2]) == kApitraceId;
}

ReplayMarker parse_replay_marker(std::string_view text) {
    ReplayMarker marker{};
    std::from_chars(text.data(), text.data() + text.size(), marker.number);
    marker.call = text.substr(text.find(' ') + 1);
    return marker;
}

}  // namespace kachel::doctor
