#include "x11_window.h"

#include <cstdio>
#include <cstdlib>

#include <X11/Xlib.h>

namespace peers {

X11Window open_window(int width, int height) {
    XInitThreads();
    Display* display = XOpenDisplay(nullptr);
    if (!display) {
        std::fputs("cannot open the X display\n", stderr);
        std::exit(3);
    }
    const Window window = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, width, height, 0, 0, 0);
    XMapWindow(display, window);
    XSync(display, False);
    return {display, window};
}

}  // namespace peers
