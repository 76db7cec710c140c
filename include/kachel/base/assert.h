#pragma once

namespace kachel::detail {
[[noreturn]] void assertion_failed(const char* message, const char* file, int line);
}

/// Stops the program on a programmer's error, in every build type. Failures that users can meet return `Result`.
#define KACHEL_ASSERT(condition, message) \
    ((condition) ? void() : ::kachel::detail::assertion_failed(message, __FILE__, __LINE__))
