#pragma once

#include "stream/call.h"

/// What the layer must know of every call, worked out from its name.
namespace kachel::doctor::layer {

enum Role : uint8_t {
    Egl = 1 << 0,
    Silent = 1 << 1,    ///< Never recorded.
    Releases = 1 << 2,  ///< Gives up names or handles, which another thread may get at once.
    Acquires = 1 << 3,
};

extern const uint8_t kRoles[kFunctionCount];

inline bool has_role(Call function, int roles) {
    return (kRoles[size_t(function)] & roles) != 0;
}

}  // namespace kachel::doctor::layer
