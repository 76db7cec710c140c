#include "layer/interventions/photographer.h"

#include <algorithm>
#include <utility>

#include "layer/interventions/borrowed_context.h"
#include "layer/interventions/thumbnail.h"

namespace kachel::doctor::layer {
namespace {

/// On the context that is current on this thread.
thread_local std::optional<Run> open_run;

bool starts_with(std::string_view text, std::string_view prefix) {
    return text.substr(0, prefix.size()) == prefix;
}

bool ends_run(Call call, const uint64_t* arguments) {
    switch (call) {
        case Call::glBindFramebuffer:
            return arguments[0] != GL_READ_FRAMEBUFFER && arguments[1] != framebuffer_bound_to(GL_FRAMEBUFFER);
        case Call::glBlitFramebuffer:
            return framebuffer_bound_to(GL_READ_FRAMEBUFFER) == framebuffer_bound_to(GL_FRAMEBUFFER);
        case Call::eglMakeCurrent:
        case Call::eglReleaseThread:
        case Call::glDeleteFramebuffers:
        case Call::glDeleteRenderbuffers:
        case Call::glDiscardFramebufferEXT:
        case Call::glDrawBuffers:
        case Call::glFramebufferRenderbuffer:
        case Call::glInvalidateFramebuffer:
        case Call::glInvalidateSubFramebuffer: return true;
        default: return is_swap(call) || starts_with(name_of(call), "glFramebufferTexture");
    }
}

bool writes_color(Call call, const uint64_t* arguments) {
    if (call == Call::glBlitFramebuffer) return (arguments[8] & GL_COLOR_BUFFER_BIT) != 0;
    if (call == Call::glClear && (arguments[0] & GL_COLOR_BUFFER_BIT) == 0) return false;
    if (call != Call::glClear && is_clear(call) && arguments[0] != GL_COLOR) return false;
    GLboolean mask[4] = {};
    KACHEL_REAL(glGetBooleanv)(GL_COLOR_WRITEMASK, mask);
    return std::count(std::begin(mask), std::end(mask), GL_FALSE) < 4;
}

bool creates_window(Call call) {
    return call == Call::eglCreateWindowSurface || call == Call::eglCreatePlatformWindowSurface ||
           call == Call::eglCreatePlatformWindowSurfaceEXT;
}

}  // namespace

void Photographer::end_run(bool is_at_swap) {
    const std::optional<Run> run = std::exchange(open_run, std::nullopt);
    if (run && left_in_frame_-- > 0) take_thumbnail(*run, is_at_swap);
}

void Photographer::before_call(Call call, const uint64_t* arguments) {
    if (open_run && ends_run(call, arguments)) end_run(is_swap(call));
}

void Photographer::after_call(Call call, const uint64_t* arguments, uint64_t ordinal) {
    if (left_in_frame_ > 0 && (is_draw(call) || is_clear(call) || call == Call::glBlitFramebuffer)) {
        open_run = Run{ordinal, (open_run && open_run->wrote_color) || writes_color(call, arguments)};
    }
    const std::lock_guard lock(mutex_);
    if (creates_window(call)) clock_.expect_swaps();
    if (!clock_.tick(call)) return;
    end_run(false);
    ++frame_;
    left_in_frame_ = (frame_ & (frame_ - 1)) == 0 ? kMostInAFrame : 0;
}

}  // namespace kachel::doctor::layer
