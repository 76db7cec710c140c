#include "kachel/base/log.h"

#include <cstdio>

namespace kachel {

void log_to_stderr(LogLevel level, std::string_view message) {
    if (level == LogLevel::Debug) return;
    std::fprintf(stderr, "kachel: %s: %.*s\n", level == LogLevel::Warning ? "warning" : "error", int(message.size()),
                 message.data());
}

}  // namespace kachel
