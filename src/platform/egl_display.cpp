#include "platform/egl_display.h"

#include <array>
#include <map>
#include <mutex>
#include <vector>

#include "base/fail.h"

namespace kachel {
namespace {

// EGL_ANGLE_platform_angle is not in Khronos's headers.
constexpr EGLenum kPlatformAngle = 0x3202;
constexpr EGLint kAngleType = 0x3203;
constexpr EGLint kAngleTypeVulkan = 0x3450;
constexpr EGLint kAngleNativePlatform = 0x348F;

/// EGL hands every caller in a process the same display and counts no references, so one `eglTerminate` would end
/// them all. This count of its users is the library's only process-wide state.
struct Initializations {
    struct Use {
        int count = 0;
        bool ours = false;  ///< False if the application had initialised the display.
    };
    std::mutex mutex;
    std::map<EGLDisplay, Use> uses;
};

/// Initialises a display until the returned token, and every other for that display, is gone.
Result<std::shared_ptr<void>> share_initialization(const std::shared_ptr<const EglLibrary>& egl, EGLDisplay display) {
    static const auto all = std::make_shared<Initializations>();
    const std::lock_guard lock(all->mutex);
    Initializations::Use& use = all->uses[display];
    if (use.count == 0) use.ours = egl->QueryString(display, EGL_VERSION) == nullptr;
    if (!egl->Initialize(display, nullptr, nullptr)) return egl->failure("eglInitialize");
    ++use.count;
    return std::shared_ptr<void>(display, [egl, counts = all](EGLDisplay released) {
        const std::lock_guard release_lock(counts->mutex);
        const auto found = counts->uses.find(released);
        if (--found->second.count > 0) return;
        if (found->second.ours) egl->Terminate(released);
        counts->uses.erase(found);
    });
}

struct Candidate {
    std::string name;
    EGLenum platform = EGL_NONE;  ///< None: the default display.
    void* native = nullptr;
    std::vector<EGLint> attributes{EGL_NONE};
};

std::vector<Candidate> headless_candidates(const EglLibrary& egl) {
    std::vector<Candidate> candidates;
    if (egl.GetPlatformDisplayEXT) {
        if (egl.has_client_extension("EGL_ANGLE_platform_angle_vulkan")) {
            candidates.push_back(
                {"ANGLE on Vulkan",
                 kPlatformAngle,
                 nullptr,
                 {kAngleType, kAngleTypeVulkan, kAngleNativePlatform, EGL_PLATFORM_SURFACELESS_MESA, EGL_NONE}});
        }
        if (egl.has_client_extension("EGL_MESA_platform_surfaceless")) {
            candidates.push_back({"surfaceless", EGL_PLATFORM_SURFACELESS_MESA});
        }
        std::array<EGLDeviceEXT, 16> devices{};
        EGLint count = 0;
        if (egl.has_client_extension("EGL_EXT_platform_device") && egl.QueryDevicesEXT &&
            egl.QueryDevicesEXT(EGLint(devices.size()), devices.data(), &count)) {
            for (EGLint i = 0; i < count; ++i) {
                candidates.push_back({fmt::format("device {}", i), EGL_PLATFORM_DEVICE_EXT, devices[i]});
            }
        }
    }
    candidates.push_back({"default display"});
    return candidates;
}

}  // namespace

Result<std::shared_ptr<EglDisplay>> EglDisplay::open_headless(const std::shared_ptr<const EglLibrary>& egl) {
    std::string tried;
    for (const Candidate& candidate : headless_candidates(*egl)) {
        EGLDisplay handle =
            candidate.platform == EGL_NONE
                ? egl->GetDisplay(EGL_DEFAULT_DISPLAY)
                : egl->GetPlatformDisplayEXT(candidate.platform, candidate.native, candidate.attributes.data());
        auto display = std::make_shared<EglDisplay>(egl, handle, candidate.name);
        const Result<void> ready = display->initialize();
        if (ready) return display;
        tried += fmt::format("{}{}: {}", tried.empty() ? "" : "; ", candidate.name, ready.error().message);
    }
    return fail(ErrorCode::NoDriver, "no EGL display offers OpenGL ES 3 ({})", tried);
}

EglDisplay::EglDisplay(std::shared_ptr<const EglLibrary> egl, EGLDisplay handle, std::string platform)
    : egl_(std::move(egl)), handle_(handle), platform_(std::move(platform)) {}

EglDisplay::~EglDisplay() {
    initialization_.reset();
    if (egl_->GetCurrentContext() == EGL_NO_CONTEXT) egl_->ReleaseThread();
}

Result<void> EglDisplay::initialize() {
    if (handle_ == EGL_NO_DISPLAY) return fail(ErrorCode::NoDriver, "not available");
    KACHEL_ASSIGN(initialization_, share_initialization(egl_, handle_));
    const char* extensions = egl_->QueryString(handle_, EGL_EXTENSIONS);
    if (!extensions) return egl_->failure("eglQueryString");
    extensions_ = extensions;

    const EGLint surface_type = has("EGL_KHR_surfaceless_context") ? 0 : EGL_PBUFFER_BIT;
    const EGLint wanted[] = {EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT, EGL_SURFACE_TYPE, surface_type, EGL_NONE};
    EGLint count = 0;
    if (!egl_->ChooseConfig(handle_, wanted, &config_, 1, &count)) return egl_->failure("eglChooseConfig");
    if (count == 0) return fail(ErrorCode::NoDriver, "it has no OpenGL ES 3 config");
    return {};
}

}  // namespace kachel
