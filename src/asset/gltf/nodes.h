#pragma once

#include "asset/gltf/hierarchy.h"
#include "asset/gltf/meshes.h"

namespace kachel::gltf {

/// Fills the model's nodes, with the meshes, skins, cameras and lights that they use. Joints outside the scene join
/// the hierarchy, with nothing but their transforms.
void read_nodes(const Source& source, Hierarchy& hierarchy, Meshes& meshes, Model& model);

}  // namespace kachel::gltf
