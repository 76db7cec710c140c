#include "kachel/platform/kms.h"

namespace kachel {
namespace {

Error unsupported() {
    return {ErrorCode::Unsupported, "this build has no KMS: it needs Linux, and the CMake option KACHEL_KMS"};
}

}  // namespace

Result<std::shared_ptr<Kms>> Kms::open(KmsOptions /*options*/) {  // NOLINT(performance-unnecessary-value-param)
    return unsupported();
}

Result<std::shared_ptr<const DmaBuffer>> allocate_dma_buffer(const std::string& /*node*/, Size /*size*/) {
    return unsupported();
}

}  // namespace kachel
