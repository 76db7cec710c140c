#include "layer/routes.h"

#include "layer/loader.h"

namespace kachel::doctor::layer {

std::optional<Call> function_named(const char* name) {
    const std::string_view wanted = name;
    for (size_t index = 0; index < kFunctionCount; ++index) {
        if (name_of(Call(index)) == wanted) return Call(index);
    }
    return std::nullopt;
}

void* link_route(Call function, const void* site) {
    const char* name = name_of(function).data();
    void* address = symbol_seen_from(site, name);
    // After a tail call, the site is in another module than the one that was linked.
    if (!address) address = symbol_anywhere(name);
    keep_loaded(address);
    destinations[size_t(function)][kLinkedRoute].store(address);
    return address;
}

void* route_to(Call function, void* address) {
    if (!address || is_in_layer(address)) return address;
    for (int route = 0; route < kRoutes; ++route) {
        std::atomic<void*>& destination = destinations[size_t(function)][route];
        void* none = nullptr;
        if (route != kLinkedRoute && destination.compare_exchange_strong(none, address)) keep_loaded(address);
        if (destination.load() == address) return wrapper_of(function, route);
    }
    return address;
}

}  // namespace kachel::doctor::layer
