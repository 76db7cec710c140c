#pragma once

#include "stream/api.h"

namespace kachel::doctor::layer {

/// Takes a context's errors from the driver call by call, and keeps them for the program as the driver would have.
class GlErrors {
public:
    GlErrors() = default;
    /// The specification lets a driver keep only its first error, or one of each kind.
    GlErrors(PFNGLGETERRORPROC get_error, bool keeps_each_kind)
        : get_error_(get_error), keeps_each_kind_(keeps_each_kind) {}

    /// Returns the error raised since the last time.
    GLenum collect() {
        const GLenum error = get_error_();
        if (error != GL_NO_ERROR) keep_all(error);
        return error;
    }

    /// After the layer's own queries, which fail only in a lost context.
    void discard() {
        if (get_error_() == GL_CONTEXT_LOST) keep(GL_CONTEXT_LOST);
    }

    /// What the program's `glGetError` returns, given what the driver's just did.
    GLenum hand_over(GLenum from_driver) {
        if (kept_ == 0) return from_driver;
        keep(from_driver);
        const GLenum error = GL_INVALID_ENUM + GLenum(__builtin_ctz(kept_));
        kept_ &= kept_ - 1;
        return error;
    }

private:
    static constexpr unsigned kKinds = GL_CONTEXT_LOST - GL_INVALID_ENUM + 1;

    void keep(GLenum error) {
        const unsigned kind = error - GL_INVALID_ENUM;
        if (kind < kKinds && (keeps_each_kind_ || kept_ == 0)) kept_ |= 1U << kind;
    }

    void keep_all(GLenum error) {
        // A lost context can go on reporting for ever.
        for (unsigned count = 1; error != GL_NO_ERROR; ++count) {
            keep(error);
            error = count < kKinds ? get_error_() : GL_NO_ERROR;
        }
    }

    PFNGLGETERRORPROC get_error_ = nullptr;
    bool keeps_each_kind_ = false;
    unsigned kept_ = 0;  ///< Bit 0 is `GL_INVALID_ENUM`.
};

}  // namespace kachel::doctor::layer
