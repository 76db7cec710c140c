#include "layer/driver.h"

#include "layer/driver_table.h"
#include "layer/loader.h"
#include "layer/roles.h"
#include "layer/routes.h"
#include "layer/thread.h"

namespace kachel::doctor::layer {
namespace {

void* any_destination(Call function) {
    for (const std::atomic<void*>& destination : destinations[size_t(function)]) {
        if (void* address = destination.load()) return address;
    }
    return link_route(function, nullptr);
}

void* find(const Driver& driver, Call function) {
    const char* name = name_of(function).data();
    void* address = is_egl(function) ? symbol_beside(driver.make_current, name) : nullptr;
    if (!address && function != Call::eglGetProcAddress && function != Call::eglGetError) {
        const auto get_proc_address = KACHEL_REAL(eglGetProcAddress);
        if (get_proc_address) address = reinterpret_cast<void*>(get_proc_address(name));
    }
    // Before EGL 1.5, a driver need not give out its core functions.
    return address && !is_in_layer(address) ? address : any_destination(function);
}

void* function_of(Driver* driver, Call function) {
    if (!driver) return any_destination(function);
    std::atomic<void*>& known = driver->functions[size_t(function)];
    if (!known.load(std::memory_order_relaxed)) known.store(find(*driver, function));
    return known.load(std::memory_order_relaxed);
}

}  // namespace

Driver* Driver::with(void* make_current) {
    static std::atomic<Driver*> first;
    for (Driver* driver = first.load(); driver; driver = driver->next) {
        if (driver->make_current == make_current) return driver;
    }
    auto* driver = new Driver{make_current, first.load()};
    while (!first.compare_exchange_weak(driver->next, driver)) {
    }
    return driver;
}

void* real_function(Call function) {
    Thread& thread = this_thread;
    // Any EGL call resets the error, which the program may not have asked for yet.
    if (is_egl(function) && thread.kept_egl_error == 0) {
        const auto get_error = reinterpret_cast<PFNEGLGETERRORPROC>(function_of(thread.driver, Call::eglGetError));
        if (get_error) thread.kept_egl_error = get_error();
    }
    return function_of(thread.driver, function);
}

}  // namespace kachel::doctor::layer
