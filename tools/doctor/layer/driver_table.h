#pragma once

#include <atomic>

#include "stream/call.h"

namespace kachel::doctor::layer {

/// The functions of one EGL library, for the layer's own calls.
struct Driver {
    /// The one that has this `eglMakeCurrent`.
    static Driver* with(void* make_current);

    void* make_current = nullptr;
    Driver* next = nullptr;
    std::atomic<void*> functions[kFunctionCount] = {};
};

}  // namespace kachel::doctor::layer
