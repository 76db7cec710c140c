#pragma once

#include <memory>

#include "kachel/base/dma_buffer.h"
#include "platform/egl_display.h"

namespace kachel {

/// Returns an `EGLImage` that destroys itself. The display must have EGL_EXT_image_dma_buf_import.
Result<std::shared_ptr<void>> import_dma_buffer(const EglDisplay& display, const DmaBuffer& buffer);

}  // namespace kachel
