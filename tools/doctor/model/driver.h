#pragma once

#include "model/pass.h"

namespace kachel::doctor {

/// The `Image::storage` of memory that a driver makes for an upload, a read-back or a resolved window.
inline constexpr Id kStagingStorage = ~Id{0};

/// Turns events into the passes that a profile's driver would submit, in its order. Like the driver, it may keep a pass
/// open after an image that the pass uses is changed or destroyed. By the end of a frame it has submitted all of that
/// context's passes.
std::unique_ptr<Observer> make_driver_model(const GpuProfile& profile, PassObserver& passes);

/// The extensions that save bytes, of those that the profile's driver has.
Span<const std::string_view> extensions_of(const GpuProfile& profile);

}  // namespace kachel::doctor
