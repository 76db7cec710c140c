#include "layer/roles.h"

#include <initializer_list>

namespace kachel::doctor::layer {
namespace {

constexpr int role_if_begins(std::string_view name, Role role, std::initializer_list<std::string_view> prefixes) {
    for (const std::string_view prefix : prefixes) {
        if (name.substr(0, prefix.size()) == prefix) return role;
    }
    return 0;
}

constexpr uint8_t roles_of(std::string_view name) {
    if (name[0] == 'g') {
        return role_if_begins(name, Releases, {"glDelete"}) |
               role_if_begins(name, Acquires, {"glGen", "glCreate", "glFenceSync"});
    }
    return Egl | role_if_begins(name, Silent, {"eglGetProcAddress", "eglGetError", "eglGetCurrent"}) |
           role_if_begins(name, Releases, {"eglDestroy", "eglTerminate", "eglReleaseThread", "eglMakeCurrent"}) |
           role_if_begins(name, Acquires, {"eglCreate", "eglInitialize", "eglMakeCurrent"});
}

}  // namespace

constexpr uint8_t kRoles[] = {
#define KACHEL_CALL(name, ...) roles_of(#name),
#include "calls.inc"
#undef KACHEL_CALL
};

}  // namespace kachel::doctor::layer
