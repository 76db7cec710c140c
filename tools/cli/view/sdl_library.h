#pragma once

#include "kachel/base/result.h"

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <SDL_syswm.h>

// clang-format off
#define KACHEL_SDL_FUNCTIONS(X) \
    X(CreateWindow) X(GetCurrentDisplayMode) X(GetCurrentVideoDriver) X(GetError) X(GetWindowDisplayIndex) \
    X(GetWindowFlags) X(GetWindowSize) X(GetWindowSizeInPixels) X(GetWindowWMInfo) X(Init) X(PollEvent) X(Quit) \
    X(SetHint) X(SetMainReady) X(SetWindowTitle) X(WaitEventTimeout)
// clang-format on

namespace kachel::cli {

/// SDL2, loaded at run time. Linked, it and the dozens of libraries behind it would slow the start of every command.
struct SdlLibrary {
    static Result<SdlLibrary> load();

// The members keep their prefix: <windows.h> has a macro called CreateWindow.
#define KACHEL_DECLARE(name) decltype(&::SDL_##name) SDL_##name = nullptr;
    KACHEL_SDL_FUNCTIONS(KACHEL_DECLARE)
#undef KACHEL_DECLARE
};

}  // namespace kachel::cli
