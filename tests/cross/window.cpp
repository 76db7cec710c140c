// cross-window d3d11|vulkan: shows the still life in a Win32 window at the screen's top left corner.
// It prints the driver's name. Then, for each line "WIDTH HEIGHT STEP keep|lose" of its input, it resizes the window,
// loses the context if told to, draws, and prints how many contexts have been lost so far.
#include <iostream>
#include <string>

// First, as in many applications: the public headers must survive its macros.
#include <windows.h>

#include "still_life.h"

namespace {

using namespace kachel;

HWND open_borderless_window() {
    WNDCLASSW window_class{};
    window_class.style = CS_OWNDC;
    window_class.lpfnWndProc = DefWindowProcW;
    window_class.hInstance = GetModuleHandleW(nullptr);
    window_class.lpszClassName = L"Kachel";
    RegisterClassW(&window_class);
    return CreateWindowExW(0, window_class.lpszClassName, L"Kachel", WS_POPUP | WS_VISIBLE, 0, 0, 64, 64, nullptr,
                           nullptr, window_class.hInstance, nullptr);
}

void dispatch_messages() {
    for (MSG message; PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE);) DispatchMessageW(&message);
}

void show_each_request(Engine& engine, HWND window) {
    test::StillLife still_life;
    Display display = engine.create_display(NativeWindow::windows(window), test::StillLife::settings()).value();
    Size size;
    int step = 0;
    for (std::string context; std::cin >> size.width >> size.height >> step >> context;) {
        SetWindowPos(window, nullptr, 0, 0, size.width, size.height, SWP_NOZORDER);
        dispatch_messages();
        display.resize(size).value();
        if (context == "lose") engine.device().mark_lost();
        still_life.set_step(step);
        display.draw(still_life.scene()).value();
        std::cout << engine.device().generation() << std::endl;
    }
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) return 2;

    DeviceOptions options;
    options.connection.system = Connection::System::Windows;
    options.connection.angle_backend =
        std::string(argv[1]) == "vulkan" ? Connection::AngleBackend::Vulkan : Connection::AngleBackend::D3d11;
    Result<Engine> engine = Engine::create(options);
    if (!engine) {
        std::cerr << engine.error().message << '\n';
        return engine.error().code == ErrorCode::NoDriver ? 3 : 1;
    }
    std::cout << engine->device().capabilities().renderer << std::endl;

    HWND window = open_borderless_window();
    show_each_request(*engine, window);
    DestroyWindow(window);
}
