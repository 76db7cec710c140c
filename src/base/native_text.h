#pragma once

#include <filesystem>
#include <string>
#include <string_view>

/// Between Kachel's UTF-8 and the system's text, which on Windows is UTF-16.
namespace kachel {

/// Unlike `std::filesystem::u8path`, this never throws: on Windows, a byte that is not UTF-8 becomes U+FFFD.
std::filesystem::path native_path(std::string_view utf8);

/// In UTF-8, and empty if it is not set. On Windows, `getenv` answers in a legacy code page.
std::string environment_variable(const char* name);

}  // namespace kachel
