// Two windows that show one scene through two cameras. They share a pool, so each mesh is uploaded once.
//
//     example-windows
//
// SDL2 owns the windows and the input; Kachel takes their native handles. Any key turns the ring, and nothing is drawn
// in between.
#include <cstdio>

#include <kachel/kachel.h>

// Last, because Xlib's macros take names such as None.
#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <SDL_syswm.h>

namespace {

kachel::Size size_in_pixels(SDL_Window* window) {
    kachel::Size size;
    SDL_GetWindowSizeInPixels(window, &size.width, &size.height);
    return size;
}

kachel::Result<kachel::NativeWindow> native_handles(SDL_Window* window) {
    SDL_SysWMinfo system{};
    SDL_VERSION(&system.version);
    if (!SDL_GetWindowWMInfo(window, &system)) return kachel::Error{kachel::ErrorCode::Unsupported, SDL_GetError()};
#ifdef _WIN32
    return kachel::NativeWindow::windows(system.info.win.window);
#else
    if (system.subsystem == SDL_SYSWM_X11)
        return kachel::NativeWindow::x11(system.info.x11.display, system.info.x11.window);
    if (system.subsystem == SDL_SYSWM_WAYLAND)
        return kachel::NativeWindow::wayland(system.info.wl.display, system.info.wl.surface, size_in_pixels(window));
    return kachel::Error{kachel::ErrorCode::Unsupported, "the window is on neither X11 nor Wayland"};
#endif
}

kachel::Result<void> show(SDL_Window* left, SDL_Window* right) {
    kachel::Scene scene;
    scene.add_mesh(kachel::make_sphere(0.5F), scene.add_material({{0.8F, 0.1F, 0.1F, 1}}));
    const kachel::NodeId ring =
        scene.add_mesh(kachel::make_torus(1, 0.15F), scene.add_material({{0.1F, 0.3F, 0.8F, 1}}));

    KACHEL_ASSIGN(const kachel::NativeWindow left_handles, native_handles(left));
    KACHEL_ASSIGN(const kachel::NativeWindow right_handles, native_handles(right));
    KACHEL_ASSIGN(kachel::Engine engine, kachel::Engine::create({left_handles.connection}));
    KACHEL_ASSIGN(kachel::Display front, engine.create_display(left_handles));
    KACHEL_ASSIGN(kachel::Display above, engine.create_display(right_handles));
    front.set_camera(scene.add_camera({}, kachel::Transform::look_at({0, 1, 4}, {0, 0, 0})));
    above.set_camera(scene.add_camera({}, kachel::Transform::look_at({0, 4, 1}, {0, 0, 0})));

    for (float angle = 0;;) {
        // A display whose picture would not change draws nothing.
        KACHEL_TRY(front.draw(scene));
        KACHEL_TRY(above.draw(scene));

        SDL_Event event;
        const int timeout_ms = front.is_behind() || above.is_behind() ? 16 : -1;
        for (int arrived = SDL_WaitEventTimeout(&event, timeout_ms); arrived != 0; arrived = SDL_PollEvent(&event)) {
            if (event.type == SDL_QUIT) return {};
            if (event.type == SDL_KEYDOWN)
                scene.set_transform(ring, {{}, kachel::rotation_about({0, 0, 1}, angle += 0.2F)});
            if (event.type != SDL_WINDOWEVENT) continue;

            SDL_Window* window = SDL_GetWindowFromID(event.window.windowID);
            kachel::Display& display = window == left ? front : above;
            if (event.window.event == SDL_WINDOWEVENT_CLOSE) return {};
            if (event.window.event == SDL_WINDOWEVENT_EXPOSED) display.repaint();
            if (event.window.event == SDL_WINDOWEVENT_SIZE_CHANGED) KACHEL_TRY(display.resize(size_in_pixels(window)));
        }
    }
}

}  // namespace

int main() {
    SDL_SetHint(SDL_HINT_VIDEO_EXTERNAL_CONTEXT, "1");  // Kachel makes the EGL surfaces, so SDL must not.
    SDL_Init(SDL_INIT_VIDEO);
    constexpr Uint32 kFlags = SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI;
    SDL_Window* left = SDL_CreateWindow("Front", 0, 40, 320, 240, kFlags);
    SDL_Window* right = SDL_CreateWindow("Above", 320, 40, 320, 240, kFlags);

    const kachel::Result<void> shown = show(left, right);  // The displays end before their windows do.
    if (!shown) std::fprintf(stderr, "example-windows: %s\n", shown.error().message.c_str());
    SDL_Quit();
    return shown ? 0 : 1;
}
