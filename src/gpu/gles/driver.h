#pragma once

#include "gpu/gles/gl.h"
#include "gpu/gles/quirks.h"
#include "kachel/gpu/capabilities.h"

namespace kachel::gles {

/// What the current context's driver offers, and the paths chosen from it, once.
struct Driver {
    static Result<Driver> inspect(const Gl& gl, Optimizations optimizations);

    Capabilities capabilities;
    Quirks quirks;
    bool invalidates = false;
    bool tile_msaa_on_any_attachment = false;
    bool persistent_mapping = false;
    bool vertex_bindings = false;
    bool debug_output = false;
};

}  // namespace kachel::gles
