#pragma once

#include <memory>
#include <string>

#include "kachel/platform/native.h"
#include "platform/egl_library.h"

namespace kachel {

/// An initialised EGL display, and the OpenGL ES 3 config of its contexts that have no window.
class EglDisplay {
public:
    /// The first display for the connection that offers OpenGL ES 3.
    static Result<std::shared_ptr<EglDisplay>> open(const std::shared_ptr<const EglLibrary>& egl,
                                                    const Connection& connection);

    EglDisplay(std::shared_ptr<const EglLibrary> egl, EGLDisplay handle, std::string platform);
    EglDisplay(const EglDisplay&) = delete;
    EglDisplay& operator=(const EglDisplay&) = delete;
    ~EglDisplay();

    const EglLibrary& egl() const { return *egl_; }
    EGLDisplay handle() const { return handle_; }
    EGLConfig config() const { return config_; }
    const std::string& platform() const { return platform_; }
    bool has(std::string_view extension) const { return has_extension(extensions_, extension); }

private:
    Result<void> initialize();

    std::shared_ptr<const EglLibrary> egl_;
    EGLDisplay handle_;
    std::string platform_;
    std::shared_ptr<void> initialization_;
    std::string extensions_;
    EGLConfig config_ = nullptr;
};

}  // namespace kachel
