#pragma once

#include "kachel/asset/geometry.h"

namespace kachel::geometry {

/// Checks that the arrays agree in size, hold finite numbers and valid indices, and make at least one primitive.
Result<void> validate(const GeometryData& data);

}  // namespace kachel::geometry
