#pragma once

#include <dlfcn.h>

#include "kachel/gpu/device.h"
#include "loader/substitute.h"

namespace kachel::test {

inline Substitute& fresh_substitute() {
    void* library = dlopen(KACHEL_SUBSTITUTE_LOADER, RTLD_LAZY | RTLD_LOCAL);
    KACHEL_ASSERT(library, dlerror());
    return *reinterpret_cast<decltype(&kachel_substitute)>(dlsym(library, "kachel_substitute"))() = {};
}

inline DeviceOptions substituted(Optimizations optimizations = {}) {
    DeviceOptions options;
    options.optimizations = optimizations;
    options.vulkan_library = KACHEL_SUBSTITUTE_LOADER;
    return options;
}

}  // namespace kachel::test
