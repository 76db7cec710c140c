// Hands out wrappers to programs that look their functions up, and hides those that the driver does not have.

#include <cerrno>

#include <dlfcn.h>

#include "layer/loader.h"
#include "layer/routes.h"
#include "layer/thread.h"

namespace kachel::doctor::layer {
namespace {

/// Calls nothing, since a sanitizer looks up `strcmp` and `malloc` before they work.
bool may_be_wrapped(const char* name) {
    if (name[0] == 'e') ++name;
    return name[0] == 'g' && name[1] == 'l' && name[2] >= 'A' && name[2] <= 'Z';
}

struct Answer {
    bool is_given = false;
    void* address = nullptr;
};

[[gnu::noinline]] Answer look_up(void* handle, const char* name, const void* site) {
    const std::optional<Call> function = function_named(name);
    if (!function) return {};
    const ErrnoKeeper errno_keeper;
    void* address = nullptr;
    if (handle == RTLD_NEXT) {
        // Only the loader knows what comes after the caller.
        if (symbol_seen_from(site, name)) return {};
    } else {
        address = real_dlsym()(handle, name);
        if (!address) return {};
        if (is_in_layer(address)) address = symbol_seen_from(handle == RTLD_DEFAULT ? site : nullptr, name);
    }
    // Fails as well, and tells `dlerror` why.
    if (!address) return {true, real_dlsym()(RTLD_NEXT, name)};
    // A driver that loads another one keeps its calls to itself.
    if (!this_thread.is_in_egl) address = route_to(*function, address);
    dlerror();
    return {true, address};
}

}  // namespace

extern "C" [[gnu::visibility("default")]] void* dlsym(void* handle, const char* name) noexcept {
    if (may_be_wrapped(name)) {
        const Answer answer = look_up(handle, name, __builtin_return_address(0));
        if (answer.is_given) return answer.address;
    }
    // A tail call: the loader takes the meaning of RTLD_NEXT and RTLD_DEFAULT from the address that it returns to.
    return real_dlsym()(handle, name);
}

}  // namespace kachel::doctor::layer
