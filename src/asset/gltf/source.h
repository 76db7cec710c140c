#pragma once

#include "asset/gltf/accessors.h"
#include "asset/gltf/jobs.h"

namespace kachel::gltf {

/// What the readers of all parts of one file share.
struct Source {
    Json root;
    Budget& budget;
    Buffers& buffers;
    Accessors& accessors;
    Jobs& jobs;
};

}  // namespace kachel::gltf
