#include "view/screen.h"

namespace kachel::cli {

Result<std::unique_ptr<Screen>> open_window(Size /*size*/) {
    return Error{ErrorCode::Unsupported, "this kachel was built without SDL2, so it opens no windows"};
}

}  // namespace kachel::cli
