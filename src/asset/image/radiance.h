#pragma once

#include "kachel/asset/environment.h"
#include "kachel/base/span.h"

namespace kachel {

/// Decodes a Radiance RGBE picture, flat or run-length encoded. `EXPOSURE` and `PRIMARIES` are ignored, as in other
/// renderers. May throw `std::bad_alloc`.
Result<Panorama> decode_radiance(Bytes file);

}  // namespace kachel
