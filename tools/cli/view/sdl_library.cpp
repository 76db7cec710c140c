#include "view/sdl_library.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace kachel::cli {
namespace {

using Function = void (*)();

#ifdef _WIN32
constexpr const char* kName = "SDL2.dll";

Function find(const char* function) {
    const HMODULE library = LoadLibraryA(kName);
    return library ? reinterpret_cast<Function>(GetProcAddress(library, function)) : nullptr;
}
#else
constexpr const char* kName = "libSDL2-2.0.so.0";

Function find(const char* function) {
    void* library = dlopen(kName, RTLD_LAZY);
    return library ? reinterpret_cast<Function>(dlsym(library, function)) : nullptr;
}
#endif

}  // namespace

Result<SdlLibrary> SdlLibrary::load() {
    SdlLibrary sdl;
    bool is_complete = true;
#define KACHEL_LOAD(name)                                                            \
    sdl.SDL_##name = reinterpret_cast<decltype(sdl.SDL_##name)>(find("SDL_" #name)); \
    is_complete = is_complete && sdl.SDL_##name;
    KACHEL_SDL_FUNCTIONS(KACHEL_LOAD)
#undef KACHEL_LOAD
    if (is_complete) return sdl;
    return Error{ErrorCode::NoDriver, std::string(kName) + " is missing, or older than SDL 2.26"};
}

}  // namespace kachel::cli
