#pragma once

#include "model/pass.h"

namespace kachel::doctor {

/// Turns events into the passes that a profile's driver would submit, in its order. By the time it has handled a
/// read-back, copy, upload, dispatch or destruction, it has submitted the passes that use those images, and by the end
/// of a frame, all of that context's.
std::unique_ptr<Observer> make_driver_model(const GpuProfile& profile, PassObserver& passes);

/// The extensions that save bytes, of those that the profile's driver has.
Span<const std::string_view> extensions_of(const GpuProfile& profile);

}  // namespace kachel::doctor
