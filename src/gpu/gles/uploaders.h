#pragma once

#include <memory>

#include "gpu/gles/share_group.h"

namespace kachel::gles {

/// One that uploads on a context of its own, or if the driver's quirks forbid that, in slices of other threads' frames.
std::unique_ptr<Uploader> make_uploader(Device& device, ShareGroup& group);

}  // namespace kachel::gles
