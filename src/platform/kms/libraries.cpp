#include "platform/kms/libraries.h"

#include "base/fail.h"
#include "platform/shared_library.h"

namespace kachel::kms {

Result<std::shared_ptr<const Libraries>> Libraries::load() {
    KACHEL_ASSIGN(const SharedLibrary libdrm, SharedLibrary::open("libdrm.so.2"));
    KACHEL_ASSIGN(const SharedLibrary libgbm, SharedLibrary::open("libgbm.so.1"));
    auto libraries = std::make_shared<Libraries>();
#define KACHEL_LOAD(name) \
    if (!libdrm.find("drm" #name, libraries->drm.name)) return fail(ErrorCode::NoDriver, "libdrm has no drm" #name);
    KACHEL_DRM_FUNCTIONS(KACHEL_LOAD)
#undef KACHEL_LOAD
#define KACHEL_LOAD(name) \
    if (!libgbm.find("gbm_" #name, libraries->gbm.name)) return fail(ErrorCode::NoDriver, "libgbm has no gbm_" #name);
    KACHEL_GBM_FUNCTIONS(KACHEL_LOAD)
#undef KACHEL_LOAD
    return libraries;
}

}  // namespace kachel::kms
