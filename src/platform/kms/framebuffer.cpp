#include "platform/kms/framebuffer.h"

#include <functional>

#include <drm_fourcc.h>
#include <fcntl.h>

#include "base/fail.h"

namespace kachel::kms {
namespace {

/// A controller without an IOMMU scans out only contiguous memory, which a GPU does not allocate.
Result<DmaBuffer> allocate_on_card(const Node& card, Gpu& gpu, Size size) {
    constexpr uint32_t kTile = 64;  // GPUs write whole tiles, and want their rows aligned.
    drm_mode_create_dumb request{};
    request.width = (uint32_t(size.width) + kTile - 1) / kTile * kTile;
    request.height = (uint32_t(size.height) + kTile - 1) / kTile * kTile;
    request.bpp = 32;
    if (card.drm().Ioctl(card.fd(), DRM_IOCTL_MODE_CREATE_DUMB, &request) != 0)
        return fail(ErrorCode::Driver, "{} cannot allocate it: {}", card.path, errno_text());
    int fd = -1;
    const int error =
        card.drm().PrimeHandleToFD(card.fd(), request.handle, DRM_CLOEXEC | DRM_RDWR, &fd) == 0 ? 0 : errno;
    card.close_handle(request.handle);
    if (error) return fail(ErrorCode::Driver, "{} cannot export it: {}", card.path, errno_text(error));

    DmaBuffer buffer{size, DRM_FORMAT_XRGB8888, DRM_FORMAT_MOD_LINEAR, {{fd, 0, request.pitch}}};
    buffer.owner = std::make_shared<Descriptor>(fd);
    KACHEL_TRY(gpu.check_import(buffer));
    return buffer;
}

Result<std::unique_ptr<Framebuffer>> add_to_card(const Node& card, Result<DmaBuffer> allocated) {
    KACHEL_ASSIGN(DmaBuffer buffer, std::move(allocated));
    uint32_t handle = 0;
    if (card.drm().PrimeFDToHandle(card.fd(), buffer.planes[0].fd, &handle) != 0)
        return fail(ErrorCode::Unsupported, "{} cannot import it: {}", card.path, errno_text());

    const bool has_modifier = buffer.modifier && card.has_capability(DRM_CAP_ADDFB2_MODIFIERS);
    uint32_t handles[4] = {}, pitches[4] = {}, offsets[4] = {};
    uint64_t modifiers[4] = {};
    for (size_t i = 0; i < buffer.planes.size(); ++i) {
        handles[i] = handle;
        pitches[i] = buffer.planes[i].pitch;
        offsets[i] = buffer.planes[i].offset;
        modifiers[i] = has_modifier ? *buffer.modifier : 0;
    }
    uint32_t id = 0;
    const int error =
        -card.drm().ModeAddFB2WithModifiers(card.fd(), buffer.size.width, buffer.size.height, buffer.fourcc, handles,
                                            pitches, offsets, modifiers, &id, has_modifier ? DRM_MODE_FB_MODIFIERS : 0);
    card.close_handle(handle);
    if (error) return fail(ErrorCode::Unsupported, "{} cannot scan it out: {}", card.path, errno_text(error));
    return std::make_unique<Framebuffer>(card, id, std::move(buffer));
}

}  // namespace

Result<std::unique_ptr<Framebuffer>> Framebuffer::allocate(const Node& card, Gpu& gpu, Size size,
                                                           const std::vector<uint64_t>& modifiers) {
    // Best first: a layout that both devices name may be tiled or compressed.
    std::vector<std::function<Result<DmaBuffer>()>> ways;
    if (!modifiers.empty() && card.has_capability(DRM_CAP_ADDFB2_MODIFIERS))
        ways.emplace_back([&] { return gpu.allocate(size, modifiers); });
    // A layout that is not named means something only on one device.
    const bool is_one_device = gpu.node().device_number == card.device_number;
    const uint32_t usage = GBM_BO_USE_RENDERING | GBM_BO_USE_SCANOUT | (is_one_device ? 0 : GBM_BO_USE_LINEAR);
    ways.emplace_back([&] { return gpu.allocate(size, usage); });
    ways.emplace_back([&] { return allocate_on_card(card, gpu, size); });

    std::string reasons;
    for (const auto& way : ways) {
        auto framebuffer = add_to_card(card, way());
        if (framebuffer) return framebuffer;
        reasons += (reasons.empty() ? "" : "; ") + framebuffer.error().message;
    }
    return fail(ErrorCode::Driver, "no buffer suits both the GPU and the display controller: {}", reasons);
}

}  // namespace kachel::kms
