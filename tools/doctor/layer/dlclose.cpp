// Tells the recorder that the code at an address may have changed.

#include <dlfcn.h>

#include "layer/loader.h"
#include "layer/recorder.h"

namespace kachel::doctor::layer {

extern "C" [[gnu::visibility("default")]] int dlclose(void* handle) noexcept {
    const int result = reinterpret_cast<int (*)(void*)>(real_dlsym()(RTLD_NEXT, "dlclose"))(handle);
    has_closed_a_library.store(true);
    return result;
}

}  // namespace kachel::doctor::layer
