#include "platform/shared_library.h"

#ifdef _WIN32
#include <system_error>

#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include "base/fail.h"
#include "base/native_text.h"

namespace kachel {

#ifdef _WIN32

Result<SharedLibrary> SharedLibrary::open(const std::string& name) {
    const std::filesystem::path path = native_path(name).make_preferred();
    if (HMODULE handle = LoadLibraryW(path.c_str())) return SharedLibrary(handle);
    return fail(ErrorCode::NoDriver, "cannot load {}: {}", name, std::system_category().message(int(GetLastError())));
}

void* SharedLibrary::address_of(const char* name) const {
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name));
}

#else

Result<SharedLibrary> SharedLibrary::open(const std::string& name) {
    if (void* handle = dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL)) return SharedLibrary(handle);
    return fail(ErrorCode::NoDriver, "cannot load {}", dlerror());
}

void* SharedLibrary::address_of(const char* name) const {
    return dlsym(handle_, name);
}

#endif

}  // namespace kachel
