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

/// Empty if it fails.
inline const char* gl_string(GLenum name) {
    const auto get_string = KACHEL_REAL(glGetString);
    const GLubyte* text = get_string ? get_string(name) : nullptr;
    return text ? reinterpret_cast<const char*>(text) : "";
}

}  // namespace kachel::doctor::layer
