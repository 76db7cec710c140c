#include "layer/interventions.h"

namespace kachel::doctor::layer {

// Weak, so that interventions/ replaces them.
[[gnu::weak]] bool wants_interventions() {
    return false;
}
[[gnu::weak]] void before_call(Call, const uint64_t*, uint64_t) {}
[[gnu::weak]] void after_call(Call, const uint64_t*, uint64_t, uint16_t) {}

}  // namespace kachel::doctor::layer
