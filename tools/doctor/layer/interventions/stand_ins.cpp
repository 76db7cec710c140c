#include "layer/interventions/stand_ins.h"

#include <algorithm>
#include <cstdlib>

#include "layer/interventions/borrowed_context.h"
#include "layer/queries.h"

namespace kachel::doctor::layer {
namespace {

EGLint attribute(EGLDisplay display, EGLConfig config, EGLint name) {
    return queried(KACHEL_REAL(eglGetConfigAttrib), display, config, name);
}

int distance(EGLDisplay display, EGLConfig config, const SurfaceFormat& format) {
    constexpr int kPresenceDiffers = 100;
    int sum = 0;
    for (int field = 0; field < SurfaceFormat::Count; ++field) {
        const int has = attribute(display, config, SurfaceFormat::kConfigAttributes[field]);
        const int wanted = format.values[field];
        sum += std::abs(has - wanted) + ((has == 0) != (wanted == 0) ? kPresenceDiffers : 0);
    }
    return sum;
}

template <class Pointer>
Pointer to_pointer(uint64_t word) {
    return reinterpret_cast<Pointer>(word);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

void choose_recorded_config(const uint64_t* arguments, const SurfaceFormat& format) {
    auto* const display = to_pointer<EGLDisplay>(arguments[0]);
    auto* const answer = to_pointer<EGLConfig*>(arguments[2]);
    const bool succeeded = arguments[5] != EGL_FALSE;
    if (!succeeded || !answer || *to_pointer<const EGLint*>(arguments[4]) < 1) return;

    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                             attribute(display, *answer, EGL_RENDERABLE_TYPE), EGL_NONE};
    EGLint count = 0;
    KACHEL_REAL(eglChooseConfig)(display, wanted, nullptr, 0, &count);
    std::vector<EGLConfig> configs(count);
    if (count == 0 || !KACHEL_REAL(eglChooseConfig)(display, wanted, configs.data(), count, &count)) return;
    *answer = *std::min_element(configs.begin(), configs.end(), [&](EGLConfig one, EGLConfig other) {
        return distance(display, one, format) < distance(display, other, format);
    });
}

void stand_in_for_tile_samples(Call call, const uint64_t* arguments) {
    if (!uses_tile_samples(call)) return;
    const BorrowedContext context;
    if (!context.is_usable() || context.has_extension(kTileSamplesExtension)) return;
    const auto word = [arguments](int index) { return GLint(arguments[index]); };
    if (call == Call::glRenderbufferStorageMultisampleEXT) {
        KACHEL_REAL(glRenderbufferStorage)(word(0), word(2), word(3), word(4));
    } else {
        KACHEL_REAL(glFramebufferTexture2D)(word(0), word(1), word(2), word(3), word(4));
    }
}

}  // namespace kachel::doctor::layer
