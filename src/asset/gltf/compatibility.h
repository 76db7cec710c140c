#pragma once

#include "asset/gltf/json.h"

namespace kachel::gltf {

/// Fails on a version or a required extension that we do not implement, and warns of each optional one.
void check_compatibility(Json root);

}  // namespace kachel::gltf
