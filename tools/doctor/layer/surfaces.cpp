#include "layer/surfaces.h"

#include "layer/driver.h"
#include "layer/queries.h"

namespace kachel::doctor::layer {
namespace {

using namespace surface_note;

void note_if_changed(EGLDisplay display, Binding::Side& side) {
    const std::optional<SurfaceKind> surface = find_surface(display, side.surface);
    if (!surface) return;
    const auto ask = [&](auto function, void* object, EGLint attribute) {
        EGLint value = 0;
        function(display, object, attribute, &value);
        return uint64_t(value);
    };
    const auto of_surface = [&](EGLint name) { return ask(KACHEL_REAL(eglQuerySurface), side.surface, name); };
    const auto of_config = [&](EGLint name) { return ask(KACHEL_REAL(eglGetConfigAttrib), surface->config, name); };

    auto words = side.noted;
    if (words[Surface] == 0) {
        words[Surface] = to_word(side.surface);
        words[Samples] = of_config(EGL_SAMPLES);
        words[Red] = of_config(EGL_RED_SIZE);
        words[Green] = of_config(EGL_GREEN_SIZE);
        words[Blue] = of_config(EGL_BLUE_SIZE);
        words[Alpha] = of_config(EGL_ALPHA_SIZE);
        words[Depth] = of_config(EGL_DEPTH_SIZE);
        words[Stencil] = of_config(EGL_STENCIL_SIZE);
        words[IsWindow] = surface->is_window;
    }
    words[Width] = of_surface(EGL_WIDTH);
    words[Height] = of_surface(EGL_HEIGHT);
    words[IsPreserved] = of_surface(EGL_SWAP_BEHAVIOR) == EGL_BUFFER_PRESERVED;
    if (words == side.noted) return;
    side.noted = words;
    write_record(Call::SurfaceNote, words);
}

}  // namespace

void note_surfaces(Binding& binding) {
    note_if_changed(binding.display, binding.draw);
    if (binding.read.surface != binding.draw.surface) note_if_changed(binding.display, binding.read);
}

void note_resized_window(Binding& binding, const Invocation& viewport) {
    // Asking can take a round trip to the window system.
    const auto& noted = binding.draw.noted;
    const std::array<int32_t, 2> size = {viewport.i32(2), viewport.i32(3)};
    const bool is_as_noted = viewport.words[2] == noted[Width] && viewport.words[3] == noted[Height];
    if (!noted[IsWindow] || is_as_noted || size == binding.last_viewport) return;
    if (viewport.i32(0) != 0 || viewport.i32(1) != 0 ||
        queried(KACHEL_REAL(glGetIntegerv), GL_FRAMEBUFFER_BINDING) != 0)
        return;
    binding.last_viewport = size;
    note_surfaces(binding);
}

}  // namespace kachel::doctor::layer
