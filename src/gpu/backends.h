#pragma once

#include "kachel/gpu/device.h"

// Each takes options in which the environment has had its say.

namespace kachel::gles {
Result<std::shared_ptr<Device>> make_device(const DeviceOptions& options, bool adopt_current);
}

namespace kachel::vulkan {
Result<std::shared_ptr<Device>> make_device(const DeviceOptions& options);
}
