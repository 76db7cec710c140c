#pragma once

#include <cerrno>
#include <cstdint>

namespace kachel::doctor::layer {

struct Binding;
struct Context;
struct Driver;

/// Has no destructor, since a program may draw until its thread's last moment.
struct Thread {
    uintptr_t outermost_call = 0;  ///< Where on the stack the call in progress is, or 0.
    bool is_in_egl = false;
    uint32_t id = 0;             ///< From 1, once it has written a record.
    int32_t kept_egl_error = 0;  ///< What `eglGetError` would have said but for the layer's own calls, or 0.
    Driver* driver = nullptr;    ///< That of the last context made current.
    Binding* binding = nullptr;  ///< Null without a current context.
    Context* context = nullptr;  ///< The binding's, if it is OpenGL ES 2 or later.
};

[[gnu::tls_model("initial-exec")]] inline thread_local Thread this_thread;

class ErrnoKeeper {
public:
    ~ErrnoKeeper() { place_ = value_; }

private:
    int& place_ = errno;
    int value_ = place_;
};

}  // namespace kachel::doctor::layer
