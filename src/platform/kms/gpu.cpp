#include "platform/kms/gpu.h"

#include <cstdlib>

#include <drm_fourcc.h>

#include "base/fail.h"
#include "kachel/platform/kms.h"

namespace kachel {
namespace kms {
namespace {

bool has_render_node(const Node& card) {
    return own<void>(card.drm().GetRenderDeviceNameFromFd(card.fd()), std::free) != nullptr;
}

}  // namespace

Result<std::shared_ptr<Gpu>> Gpu::open(const std::shared_ptr<const Libraries>& libraries, const std::string& path) {
    KACHEL_ASSIGN(Node node, Node::open(libraries, path));
    // Opening a card that has no master made this its master, which would lock out whoever wants its screens.
    if (node.drm().IsMaster(node.fd())) node.drm().DropMaster(node.fd());
    auto device = own(libraries->gbm.create_device(node.fd()), libraries->gbm.device_destroy);
    if (!device) return fail(ErrorCode::NoDriver, "GBM has no driver for {}", path);
    return std::make_shared<Gpu>(std::move(node), std::move(device));
}

Result<std::shared_ptr<Gpu>> Gpu::open_for(const Node& card, const std::string& path) {
    if (path.empty() && !has_render_node(card)) {
        for (const std::string& candidate : list_nodes("renderD")) {
            // Video codecs and neural accelerators have render nodes too.
            auto gpu = open(card.libraries, candidate);
            if (gpu && (*gpu)->allocate({64, 64}, GBM_BO_USE_RENDERING)) return gpu;
        }
    }
    // Even the card's own node is opened anew. So the two share no buffer handles, and a copy of the descriptor that
    // EGL keeps does not keep the screens.
    KACHEL_ASSIGN(auto gpu, open(card.libraries, path.empty() ? card.path : path));
    // Older kernels let a client of a card draw only if the master vouches for it.
    drm_magic_t magic = 0;
    if (gpu->node().device_number == card.device_number && card.drm().GetMagic(gpu->node().fd(), &magic) == 0)
        card.drm().AuthMagic(card.fd(), magic);
    return gpu;
}

Result<DmaBuffer> Gpu::allocate(Size size, uint32_t usage) {
    const std::lock_guard lock(mutex_);
    gbm_bo* created = node_.libraries->gbm.bo_create(device(), size.width, size.height, GBM_FORMAT_XRGB8888, usage);
    KACHEL_ASSIGN(DmaBuffer buffer, export_and_destroy(created, size));
    if (usage & GBM_BO_USE_LINEAR) buffer.modifier = DRM_FORMAT_MOD_LINEAR;
    return buffer;
}

Result<DmaBuffer> Gpu::allocate(Size size, const std::vector<uint64_t>& modifiers) {
    const std::lock_guard lock(mutex_);
    gbm_bo* created = node_.libraries->gbm.bo_create_with_modifiers(
        device(), size.width, size.height, GBM_FORMAT_XRGB8888, modifiers.data(), unsigned(modifiers.size()));
    return export_and_destroy(created, size);
}

Result<void> Gpu::check_import(const DmaBuffer& buffer) {
    const std::lock_guard lock(mutex_);
    const auto& gbm = node_.libraries->gbm;
    gbm_import_fd_data data{buffer.planes[0].fd, uint32_t(buffer.size.width), uint32_t(buffer.size.height),
                            buffer.planes[0].pitch, buffer.fourcc};
    if (own(gbm.bo_import(device(), GBM_BO_IMPORT_FD, &data, GBM_BO_USE_RENDERING), gbm.bo_destroy)) return {};
    return fail(ErrorCode::Unsupported, "{} cannot import it: {}", node_.path, errno_text());
}

Result<DmaBuffer> Gpu::export_and_destroy(gbm_bo* created, Size size) const {
    if (!created)
        return fail(ErrorCode::Driver, "{} cannot allocate {}x{} pixels: {}", node_.path, size.width, size.height,
                    errno_text());
    const auto& gbm = node_.libraries->gbm;
    const auto object = own(created, gbm.bo_destroy);
    Descriptor descriptor(gbm.bo_get_fd(created));
    if (!descriptor) return fail(ErrorCode::Driver, "{} cannot export a dma-buf: {}", node_.path, errno_text());

    DmaBuffer buffer{size, DRM_FORMAT_XRGB8888};
    if (const uint64_t modifier = gbm.bo_get_modifier(created); modifier != DRM_FORMAT_MOD_INVALID)
        buffer.modifier = modifier;
    // Further planes hold a compressed layout's metadata, in the same memory.
    for (int plane = 0; plane < gbm.bo_get_plane_count(created); ++plane)
        buffer.planes.push_back(
            {descriptor.get(), gbm.bo_get_offset(created, plane), gbm.bo_get_stride_for_plane(created, plane)});
    buffer.owner = std::make_shared<Descriptor>(std::move(descriptor));
    return buffer;
}

}  // namespace kms

Result<std::shared_ptr<const DmaBuffer>> allocate_dma_buffer(const std::string& node, Size size) {
    if (size.empty()) return invalid("a dma-buf of {}x{} pixels is empty", size.width, size.height);
    KACHEL_ASSIGN(const auto libraries, kms::Libraries::load());
    KACHEL_ASSIGN(const auto gpu, kms::Gpu::open(libraries, node));
    KACHEL_ASSIGN(DmaBuffer buffer, gpu->allocate(size, GBM_BO_USE_RENDERING | GBM_BO_USE_LINEAR));
    return std::make_shared<const DmaBuffer>(std::move(buffer));
}

}  // namespace kachel
