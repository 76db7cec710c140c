#include "base/native_text.h"

#include <cstdlib>

#ifdef _WIN32
#include <windows.h>
#endif

namespace kachel {

#ifdef _WIN32

std::filesystem::path native_path(std::string_view utf8) {
    std::wstring wide(utf8.size(), L'\0');  // No byte becomes more than one unit.
    wide.resize(MultiByteToWideChar(CP_UTF8, 0, utf8.data(), int(utf8.size()), wide.data(), int(wide.size())));
    return wide;
}

std::string environment_variable(const char* name) {
    const wchar_t* value = _wgetenv(native_path(name).c_str());
    const std::wstring_view wide = value ? value : L"";
    std::string utf8(wide.size() * 3, '\0');  // No unit becomes more than three bytes.
    utf8.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), int(wide.size()), utf8.data(), int(utf8.size()), nullptr,
                                    nullptr));
    return utf8;
}

#else

std::filesystem::path native_path(std::string_view utf8) {
    return utf8;
}

std::string environment_variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

#endif

}  // namespace kachel
