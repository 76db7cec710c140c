#include "view/screen.h"

namespace kachel::cli {

Result<std::unique_ptr<Screen>> open_kms_screen(const std::string& /*connector*/, std::optional<Size> /*size*/) {
    return Error{ErrorCode::Unsupported, "this kachel was built without KMS"};
}

}  // namespace kachel::cli
