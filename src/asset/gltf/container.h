#pragma once

#include <optional>

#include "kachel/base/result.h"
#include "kachel/base/span.h"

namespace kachel::gltf {

/// The parts of a file, as views into it.
struct Container {
    Bytes json;
    std::optional<Bytes> binary_chunk;
};

/// Finds the chunks of a GLB. Anything that does not start like one is taken to be JSON.
Result<Container> open_container(Bytes file);

}  // namespace kachel::gltf
