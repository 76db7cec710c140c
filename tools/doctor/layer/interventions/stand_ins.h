#pragma once

#include "stream/orders.h"

/// Where eglretrace, or the driver that it runs on, falls short of what was recorded.
namespace kachel::doctor::layer {

/// After an `eglChooseConfig`, replaces its first answer with the nearest to `format`. eglretrace asks for RGBA8 and
/// D24S8 with one sample, whatever the program had.
void choose_recorded_config(const uint64_t* arguments, const SurfaceFormat& format);

/// After any call. If it is one of on-tile multisampling, which the driver lacks, does it again with one sample.
void stand_in_for_tile_samples(Call call, const uint64_t* arguments);

}  // namespace kachel::doctor::layer
