#include "rules/check.h"

namespace kachel::doctor {

CheckKind barriers_check();
CheckKind batching_check();
CheckKind blending_check();
CheckKind compiling_check();
CheckKind damage_check();
CheckKind feedback_check();
CheckKind hidden_surfaces_check();
CheckKind leaks_check();
CheckKind redundant_state_check();
CheckKind sharing_check();
CheckKind stalls_check();
CheckKind textures_check();
CheckKind updates_check();
CheckKind vertex_input_check();

std::vector<CheckKind> all_checks() {
    return {
        barriers_check(), batching_check(),        blending_check(), compiling_check(),       damage_check(),
        feedback_check(), hidden_surfaces_check(), leaks_check(),    redundant_state_check(), sharing_check(),
        stalls_check(),   textures_check(),        updates_check(),  vertex_input_check(),
    };
}

}  // namespace kachel::doctor
