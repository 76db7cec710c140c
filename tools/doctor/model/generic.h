#pragma once

#include "model/pass.h"

namespace kachel::doctor {

/// What vendors' guides tell you to assume: a pass lasts while its framebuffer is bound, loads whatever is neither
/// cleared nor invalidated, and stores whatever it wrote and did not invalidate.
std::unique_ptr<Observer> make_generic_model(PassObserver& passes);

}  // namespace kachel::doctor
