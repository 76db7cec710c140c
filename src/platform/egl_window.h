#pragma once

#include <memory>
#include <optional>
#include <thread>

#include "platform/egl_display.h"

namespace kachel {

/// An application's window as EGL sees it. The surface comes and goes; the config stays.
class EglWindow {
public:
    static Result<std::unique_ptr<EglWindow>> create(std::shared_ptr<EglDisplay> display, const NativeWindow& window);

    EglWindow(std::shared_ptr<EglDisplay> display, const NativeWindow& window)
        : display_(std::move(display)), native_(window) {}
    EglWindow(const EglWindow&) = delete;
    EglWindow& operator=(const EglWindow&) = delete;
    ~EglWindow() { close(); }

    EGLConfig config() const { return config_; }
    EGLSurface surface() const { return surface_; }
    bool encodes_srgb() const { return encodes_srgb_; }
    bool has_stencil() const { return has_stencil_; }

    /// Makes the surface if there is none. Empty if there is no window.
    Result<Size> open();
    /// Destroys the surface. Call it on the thread that draws.
    void close();
    void set_native(const std::optional<NativeWindow>& window);
    void resize(Size size);
    /// The surface must be current.
    Result<void> swap();

private:
    struct WaylandWindow;

    Result<void> choose_config();
    Result<void> create_surface();
    Result<Size> query_size();
    bool must_replace_to_resize() const;

    std::shared_ptr<EglDisplay> display_;
    std::optional<NativeWindow> native_;
    std::shared_ptr<WaylandWindow> wayland_;
    EGLConfig config_ = nullptr;
    EGLSurface surface_ = EGL_NO_SURFACE;
    std::optional<Size> first_size_;  ///< Of this surface.
    std::optional<std::thread::id> drawing_thread_;
    bool encodes_srgb_ = false;
    bool has_stencil_ = false;
    bool interval_is_set_ = false;
};

}  // namespace kachel
