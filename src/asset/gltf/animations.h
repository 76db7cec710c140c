#pragma once

#include "asset/gltf/hierarchy.h"
#include "asset/gltf/source.h"
#include "kachel/asset/model.h"

namespace kachel::gltf {

/// Adds every animation to a model that has its nodes, less the channels that move nothing in it.
void read_animations(const Source& source, const Hierarchy& hierarchy, Model& model);

}  // namespace kachel::gltf
