#pragma once

#include <memory>

#include <gbm.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#include "kachel/base/result.h"

// clang-format off
#define KACHEL_DRM_FUNCTIONS(X) \
    X(AuthMagic) X(DropMaster) X(GetCap) X(GetMagic) X(GetRenderDeviceNameFromFd) X(Ioctl) X(IsMaster) \
    X(ModeAddFB2WithModifiers) X(ModeCreatePropertyBlob) X(ModeDestroyPropertyBlob) X(ModeFreeConnector) \
    X(ModeFreeCrtc) X(ModeFreeEncoder) X(ModeFreeObjectProperties) X(ModeFreePlane) X(ModeFreePlaneResources) \
    X(ModeFreeProperty) X(ModeFreePropertyBlob) X(ModeFreeResources) X(ModeGetConnector) X(ModeGetConnectorCurrent) \
    X(ModeGetCrtc) X(ModeGetEncoder) X(ModeGetPlane) X(ModeGetPlaneResources) X(ModeGetProperty) \
    X(ModeGetPropertyBlob) X(ModeGetResources) X(ModeObjectGetProperties) X(ModeRmFB) X(ModeSetCrtc) \
    X(PrimeFDToHandle) X(PrimeHandleToFD) X(SetClientCap)

#define KACHEL_GBM_FUNCTIONS(X) \
    X(bo_create) X(bo_create_with_modifiers) X(bo_destroy) X(bo_get_fd) X(bo_get_modifier) X(bo_get_offset) \
    X(bo_get_plane_count) X(bo_get_stride_for_plane) X(bo_import) X(create_device) X(device_destroy)
// clang-format on

namespace kachel::kms {

/// The entry points of libdrm and libgbm. They are loaded at run time, so a program without KMS needs neither.
struct Libraries {
    static Result<std::shared_ptr<const Libraries>> load();

    // NOLINTBEGIN(bugprone-macro-parentheses)
    struct {
#define KACHEL_DECLARE(name) decltype(&drm##name) name = nullptr;
        KACHEL_DRM_FUNCTIONS(KACHEL_DECLARE)
#undef KACHEL_DECLARE
    } drm;
    struct {
#define KACHEL_DECLARE(name) decltype(&gbm_##name) name = nullptr;
        KACHEL_GBM_FUNCTIONS(KACHEL_DECLARE)
#undef KACHEL_DECLARE
    } gbm;
    // NOLINTEND(bugprone-macro-parentheses)
};

/// An object of either library, with the function that frees it.
template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

template <class T>
Owned<T> own(T* object, void (*free)(T*)) {
    return {object, free};
}

}  // namespace kachel::kms
