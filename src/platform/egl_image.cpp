#include "platform/egl_image.h"

#include <iterator>

#include "base/fail.h"

namespace kachel {
namespace {

struct PlaneNames {
    EGLint fd, offset, pitch, modifier_low, modifier_high;
};

#define KACHEL_PLANE(n)                                                                                     \
    {                                                                                                       \
        EGL_DMA_BUF_PLANE##n##_FD_EXT, EGL_DMA_BUF_PLANE##n##_OFFSET_EXT, EGL_DMA_BUF_PLANE##n##_PITCH_EXT, \
            EGL_DMA_BUF_PLANE##n##_MODIFIER_LO_EXT, EGL_DMA_BUF_PLANE##n##_MODIFIER_HI_EXT                  \
    }
constexpr PlaneNames kPlanes[] = {KACHEL_PLANE(0), KACHEL_PLANE(1), KACHEL_PLANE(2), KACHEL_PLANE(3)};
#undef KACHEL_PLANE

constexpr EGLint kYuvMatrices[] = {EGL_ITU_REC601_EXT, EGL_ITU_REC709_EXT, EGL_ITU_REC2020_EXT};
constexpr uint64_t kLinearModifier = 0;

}  // namespace

Result<std::shared_ptr<void>> import_dma_buffer(const EglDisplay& display, const DmaBuffer& buffer) {
    if (buffer.planes.empty() || buffer.planes.size() > std::size(kPlanes)) {
        return invalid("a dma-buf has 1 to {} planes, not {}", std::size(kPlanes), buffer.planes.size());
    }
    const bool takes_modifiers = display.has("EGL_EXT_image_dma_buf_import_modifiers");
    if (!takes_modifiers && buffer.modifier.value_or(kLinearModifier) != kLinearModifier) {
        return fail(ErrorCode::Unsupported, "this driver imports no dma-buf with a modifier ({:#x})", *buffer.modifier);
    }
    // The two hints are ignored for RGB.
    std::vector<EGLint> attributes{EGL_WIDTH,          buffer.size.width,        EGL_HEIGHT,
                                   buffer.size.height, EGL_LINUX_DRM_FOURCC_EXT, EGLint(buffer.fourcc)};
    attributes.insert(attributes.end(),
                      {EGL_YUV_COLOR_SPACE_HINT_EXT, kYuvMatrices[int(buffer.yuv_matrix)], EGL_SAMPLE_RANGE_HINT_EXT,
                       buffer.yuv_full_range ? EGL_YUV_FULL_RANGE_EXT : EGL_YUV_NARROW_RANGE_EXT});
    for (size_t index = 0; index < buffer.planes.size(); ++index) {
        const DmaBuffer::Plane& plane = buffer.planes[index];
        const PlaneNames& names = kPlanes[index];
        attributes.insert(attributes.end(),
                          {names.fd, plane.fd, names.offset, EGLint(plane.offset), names.pitch, EGLint(plane.pitch)});
        if (!buffer.modifier || !takes_modifiers) continue;
        attributes.insert(attributes.end(), {names.modifier_low, EGLint(*buffer.modifier), names.modifier_high,
                                             EGLint(*buffer.modifier >> 32)});
    }
    attributes.push_back(EGL_NONE);

    const EglLibrary& egl = display.egl();
    EGLImageKHR image =
        egl.CreateImageKHR(display.handle(), EGL_NO_CONTEXT, EGL_LINUX_DMA_BUF_EXT, nullptr, attributes.data());
    if (image == EGL_NO_IMAGE_KHR) {
        return at(fmt::format("a {}x{} dma-buf of format {:#x}", buffer.size.width, buffer.size.height, buffer.fourcc),
                  egl.failure("eglCreateImageKHR", ErrorCode::Unsupported));
    }
    return std::shared_ptr<void>(
        image, [&display](EGLImageKHR made) { display.egl().DestroyImageKHR(display.handle(), made); });
}

}  // namespace kachel
