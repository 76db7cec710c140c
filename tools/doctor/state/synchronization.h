#pragma once

#include "state/step.h"

/// What OpenGL ES and EGL both have.
namespace kachel::doctor {

void synchronize(const Step& step, Synchronize::Kind kind, GLbitfield bits = 0);
void make_fence(Step& step);
void wait_on_server(const Step& step, uint64_t fence);
/// `may_block` is false for a wait with no timeout, or a query of the status.
void look_at_fence(const Step& step, uint64_t fence, bool may_block, bool is_signalled, GLbitfield bits);

}  // namespace kachel::doctor
