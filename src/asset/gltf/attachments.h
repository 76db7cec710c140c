#pragma once

#include "asset/gltf/json.h"
#include "kachel/asset/camera.h"
#include "kachel/asset/light.h"

/// What a node may carry besides a mesh.
namespace kachel::gltf {

Camera read_camera(Json json);
/// Of KHR_lights_punctual.
Light read_light(Json json);

}  // namespace kachel::gltf
