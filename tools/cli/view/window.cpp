#include <algorithm>
#include <cstdlib>

#include "view/screen.h"

// Last, because Xlib's macros take names such as None.
#include "view/sdl_library.h"

namespace kachel::cli {
namespace {

void press(SDL_Keycode key, Input& input) {
    switch (key) {
        case SDLK_LEFT: return input.press(Input::Arrow::Left);
        case SDLK_RIGHT: return input.press(Input::Arrow::Right);
        case SDLK_UP: return input.press(Input::Arrow::Up);
        case SDLK_DOWN: return input.press(Input::Arrow::Down);
        case SDLK_KP_PLUS: return input.press('+');
        case SDLK_KP_MINUS: return input.press('-');
        case SDLK_ESCAPE: return input.press('q');
        default:
            if (key <= SDLK_DELETE) input.press(char(key));
    }
}

class SdlWindow final : public Screen {
public:
    explicit SdlWindow(const SdlLibrary& sdl) : sdl_(sdl) {}
    SdlWindow(const SdlWindow&) = delete;
    SdlWindow& operator=(const SdlWindow&) = delete;
    ~SdlWindow() override { sdl_.SDL_Quit(); }

    Result<void> open(Size size) {
#ifndef _WIN32
        // SDL would go on to drivers that have no native window, or that take the screen for themselves.
        sdl_.SDL_SetHint(SDL_HINT_VIDEODRIVER, std::getenv("WAYLAND_DISPLAY") ? "wayland,x11" : "x11");
#endif
        sdl_.SDL_SetHint(SDL_HINT_VIDEO_EXTERNAL_CONTEXT, "1");  // Kachel makes the EGL surface.
        sdl_.SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
        sdl_.SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
        sdl_.SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
        sdl_.SDL_SetHint(SDL_HINT_WINDOWS_DPI_SCALING, "1");
        sdl_.SDL_SetMainReady();
        if (sdl_.SDL_Init(SDL_INIT_VIDEO) != 0) return failure();
        window_ = sdl_.SDL_CreateWindow("Kachel", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, size.width,
                                        size.height, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
        if (!window_) return failure();
        KACHEL_ASSIGN(native_, native_window());
        return {};
    }

    std::string name() const override {
        return sdl_.SDL_GetCurrentVideoDriver();
    }
    Connection connection() const override {
        return native_.connection;
    }

    Result<Display> create_display(Engine& engine, const RenderSettings& settings) override {
        KACHEL_ASSIGN(Display display, engine.create_display(native_, settings));
        pass_on_refresh_rate(display);
        return display;
    }

    Result<void> wait(Timeout timeout, Display& display, Input& input) override {
        SDL_Event event;
        for (int arrived = sdl_.SDL_WaitEventTimeout(&event, timeout ? int(timeout->count()) : -1); arrived != 0;
             arrived = sdl_.SDL_PollEvent(&event)) {
            if (event.type == SDL_WINDOWEVENT) KACHEL_TRY(follow_window(event.window, display));
            if (event.type == SDL_KEYDOWN) press(event.key.keysym.sym, input);
            if (event.type == SDL_MOUSEMOTION) drag(event.motion, input);
            if (event.type == SDL_MOUSEWHEEL) input.zoom_in(event.wheel.preciseY);
            if (event.type == SDL_QUIT) input.quits = true;
        }
        input.hidden = (sdl_.SDL_GetWindowFlags(window_) & (SDL_WINDOW_HIDDEN | SDL_WINDOW_MINIMIZED)) != 0;
        return {};
    }

    void set_title(const std::string& title) override {
        sdl_.SDL_SetWindowTitle(window_, title.c_str());
    }

private:
    Error failure() const {
        return {ErrorCode::NoDriver, std::string("cannot open a window: ") + sdl_.SDL_GetError()};
    }

    Size size_in_pixels() const {
        Size size;
        sdl_.SDL_GetWindowSizeInPixels(window_, &size.width, &size.height);
        return size;
    }

    Result<NativeWindow> native_window() const {
        SDL_SysWMinfo system{};
        SDL_VERSION(&system.version);
        if (!sdl_.SDL_GetWindowWMInfo(window_, &system)) return failure();
#ifdef SDL_VIDEO_DRIVER_X11
        if (system.subsystem == SDL_SYSWM_X11)
            return NativeWindow::x11(system.info.x11.display, system.info.x11.window);
#endif
#ifdef SDL_VIDEO_DRIVER_WAYLAND
        if (system.subsystem == SDL_SYSWM_WAYLAND)
            return NativeWindow::wayland(system.info.wl.display, system.info.wl.surface, size_in_pixels());
#endif
#ifdef SDL_VIDEO_DRIVER_WINDOWS
        if (system.subsystem == SDL_SYSWM_WINDOWS) return NativeWindow::windows(system.info.win.window);
#endif
        return Error{ErrorCode::Unsupported, "cannot draw to the windows of SDL's driver " + name()};
    }

    void pass_on_refresh_rate(Display& display) const {
        SDL_DisplayMode mode;
        if (sdl_.SDL_GetCurrentDisplayMode(sdl_.SDL_GetWindowDisplayIndex(window_), &mode) == 0)
            display.set_refresh_rate(mode.refresh_rate);
    }

    Result<void> follow_window(const SDL_WindowEvent& event, Display& display) const {
        if (event.event == SDL_WINDOWEVENT_EXPOSED) display.repaint();
        if (event.event == SDL_WINDOWEVENT_DISPLAY_CHANGED) pass_on_refresh_rate(display);
        // Another screen may have another density.
        if (event.event == SDL_WINDOWEVENT_SIZE_CHANGED || event.event == SDL_WINDOWEVENT_DISPLAY_CHANGED)
            return display.resize(size_in_pixels());
        return {};
    }

    void drag(const SDL_MouseMotionEvent& motion, Input& input) const {
        int height = 0;
        sdl_.SDL_GetWindowSize(window_, nullptr, &height);
        const Vec2 distance = Vec2(motion.xrel, motion.yrel) / float(std::max(height, 1));
        if (motion.state & SDL_BUTTON_LMASK) input.drag_to_turn(distance);
        if (motion.state & (SDL_BUTTON_MMASK | SDL_BUTTON_RMASK)) input.drag_to_pan(distance);
    }

    SdlLibrary sdl_;
    SDL_Window* window_ = nullptr;
    NativeWindow native_;
};

}  // namespace

Result<std::unique_ptr<Screen>> open_window(Size size) {
    KACHEL_ASSIGN(const SdlLibrary sdl, SdlLibrary::load());
    auto window = std::make_unique<SdlWindow>(sdl);
    KACHEL_TRY(window->open(size));
    return window;
}

}  // namespace kachel::cli
