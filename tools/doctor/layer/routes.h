#pragma once

#include <atomic>
#include <optional>

#include "stream/call.h"

/// One name can stand for several functions in a process: libGLESv2's, the one that `eglGetProcAddress` gives, and a
/// second driver's. So a function has several wrappers, and a route leads from each to one of them.
namespace kachel::doctor::layer {

inline constexpr int kRoutes = 4;
/// That of the exported wrapper. The others go to whoever looks a function up.
inline constexpr int kLinkedRoute = 0;

/// Null until it is known.
inline std::atomic<void*> destinations[kFunctionCount][kRoutes];

void* wrapper_of(Call function, int route);

std::optional<Call> function_named(const char* name);

/// What a call from `site` would have been linked to without the layer, or null.
void* link_route(Call function, const void* site);

/// A wrapper that leads to `address`, or the address itself if the routes are all taken.
void* route_to(Call function, void* address);

}  // namespace kachel::doctor::layer
