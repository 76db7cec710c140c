#pragma once

#include "asset/gltf/primitive.h"

namespace kachel::gltf {

using JointSets = std::array<std::vector<JointWeights>, kMaxJointSets>;

/// Reads any number of `JOINTS_n` and `WEIGHTS_n`. Where they do not all fit, each vertex keeps its largest weights.
Result<JointSets> read_influences(const std::vector<PrimitiveSource::JointSet>& sources, Selection selection);

}  // namespace kachel::gltf
