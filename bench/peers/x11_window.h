#pragma once

#include <cstdint>

namespace peers {

/// Plain handles, since Xlib's names clash with every engine's.
struct X11Window {
    void* display;
    std::uintptr_t id;
};

/// It stays until the process ends, which happens at once if there is no X server.
X11Window open_window(int width, int height);

}  // namespace peers
