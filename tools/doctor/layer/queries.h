#pragma once

#include "layer/driver.h"

namespace kachel::doctor::layer {

/// The value that a `glGet*` function writes to its last argument, or 0 if it fails.
template <class Function, class... Arguments>
GLint queried(Function function, Arguments... arguments) {
    GLint value = 0;
    function(arguments..., &value);
    return value;
}

}  // namespace kachel::doctor::layer
