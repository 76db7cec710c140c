// The window systems' structures are declared here, so that every path builds without its system's headers.

#include "gpu/vulkan/native_surface.h"

#include "base/fail.h"

#ifdef _WIN32
extern "C" __declspec(dllimport) void* __stdcall GetModuleHandleW(const wchar_t* name);
#endif

namespace kachel::vulkan {
namespace {

/// `Vk*SurfaceCreateInfoKHR` for Xlib, Wayland and Win32.
struct ConnectedWindowInfo {
    VkStructureType type;
    const void* next;
    VkFlags flags;
    void* connection;
    uintptr_t window;
};

struct AndroidWindowInfo {
    VkStructureType type;
    const void* next;
    VkFlags flags;
    uintptr_t window;
};

template <class Info>
Result<VkSurfaceKHR> create(const Api& vk, VkInstance instance, const char* name, const Info& info) {
    using Create = VkResult(VKAPI_PTR*)(VkInstance, const Info*, const VkAllocationCallbacks*, VkSurfaceKHR*);
    const auto function = reinterpret_cast<Create>(vk.GetInstanceProcAddr(instance, name));
    if (!function) return fail(ErrorCode::NoDriver, "the Vulkan driver has no {}", name);
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    KACHEL_TRY(check(function(instance, &info, nullptr, &surface), "making a window's surface"));
    return surface;
}

void* this_program() {
#ifdef _WIN32
    return GetModuleHandleW(nullptr);
#else
    return nullptr;
#endif
}

}  // namespace

const char* surface_extension(Connection::System system) {
    switch (system) {
        case Connection::System::X11: return "VK_KHR_xlib_surface";
        case Connection::System::Wayland: return "VK_KHR_wayland_surface";
        case Connection::System::Android: return "VK_KHR_android_surface";
        case Connection::System::Windows: return "VK_KHR_win32_surface";
        default: return nullptr;
    }
}

Result<VkSurfaceKHR> create_native_surface(const Api& vk, VkInstance instance, const NativeWindow& window) {
    const auto connected = [&](const char* name, VkStructureType type, void* connection) {
        return create(vk, instance, name, ConnectedWindowInfo{type, nullptr, 0, connection, window.handle});
    };
    void* display = window.connection.handle;
    switch (window.connection.system) {
        case Connection::System::X11:
            return connected("vkCreateXlibSurfaceKHR", VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR, display);
        case Connection::System::Wayland:
            return connected("vkCreateWaylandSurfaceKHR", VK_STRUCTURE_TYPE_WAYLAND_SURFACE_CREATE_INFO_KHR, display);
        case Connection::System::Windows:
            return connected("vkCreateWin32SurfaceKHR", VK_STRUCTURE_TYPE_WIN32_SURFACE_CREATE_INFO_KHR,
                             this_program());
        case Connection::System::Android:
            return create(
                vk, instance, "vkCreateAndroidSurfaceKHR",
                AndroidWindowInfo{VK_STRUCTURE_TYPE_ANDROID_SURFACE_CREATE_INFO_KHR, nullptr, 0, window.handle});
        default: return invalid("the connection has no windows");
    }
}

}  // namespace kachel::vulkan
