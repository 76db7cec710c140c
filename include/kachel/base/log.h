#pragma once

#include <functional>
#include <string_view>

namespace kachel {

enum class LogLevel { Debug, Warning, Error };

/// Receives the library's and the driver's messages.
using Log = std::function<void(LogLevel, std::string_view message)>;

/// The default `Log`: warnings and errors go to standard error.
void log_to_stderr(LogLevel level, std::string_view message);

}  // namespace kachel
