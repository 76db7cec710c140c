#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "kachel/base/rect.h"

namespace kachel {

/// A picture in Linux dma-buf memory, which cameras, decoders, GPUs and display controllers share without a copy.
struct DmaBuffer {
    struct Plane {
        int fd = -1;
        uint32_t offset = 0;
        uint32_t pitch = 0;
    };
    enum class YuvMatrix : uint8_t { Bt601, Bt709, Bt2020 };

    Size size;
    uint32_t fourcc = 0;               ///< A DRM_FORMAT_ code.
    std::optional<uint64_t> modifier;  ///< Empty: the layout is the driver's own, which need not be linear.
    std::vector<Plane> planes;         ///< One to four.
    YuvMatrix yuv_matrix = YuvMatrix::Bt709;
    bool yuv_full_range = false;
    /// Keeps the descriptors open. Kachel never closes them, and needs them again after a lost context.
    std::shared_ptr<void> owner;
};

}  // namespace kachel
