#include "base/fail.h"
#include "gpu/backends.h"

namespace kachel::vulkan {

Result<std::shared_ptr<Device>> make_device(const DeviceOptions& /*options*/) {
    return fail(ErrorCode::NoDriver, "this build has no Vulkan back end: it needs Vulkan's headers and glslang");
}

}  // namespace kachel::vulkan
