#include "rules/check.h"

namespace kachel::doctor {

std::vector<CheckKind> all_checks() {
    return {};
}

}  // namespace kachel::doctor
