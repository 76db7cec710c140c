// Buffers that take turns, made of one pbuffer: it is filled with junk after each swap, and what is still junk at the
// next is taken from an earlier frame.

#include <algorithm>
#include <array>

#include "ledger.h"

namespace kachel::test::failing {
namespace {

constexpr std::array<uint8_t, 4> kJunk{255, 0, 255, 255};
constexpr size_t kFramesKept = 8;

bool contains(Rect rect, int x, int y) {
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

}  // namespace

void fill_window_with_junk() {
    const bool scissors = KACHEL_REAL(glIsEnabled)(GL_SCISSOR_TEST) != 0;
    const GLfloat junk[] = {1, 0, 1, 1};
    KACHEL_REAL(glDisable)(GL_SCISSOR_TEST);
    KACHEL_REAL(glClearBufferfv)(GL_COLOR, 0, junk);
    if (scissors) KACHEL_REAL(glEnable)(GL_SCISSOR_TEST);
}

bool SwapChain::limit_to(Rect area) {
    if (!age_was_asked || region) return false;
    region = area;
    return true;
}

void SwapChain::swap(Image drawn, std::optional<Rect> damage, FailingDriver::Window& window) {
    const auto age = size_t(window.buffer_age.value_or(0));
    const bool keeps = ledger.offers("EGL_EXT_buffer_age");
    const Image* old =
        age > 0 && age <= frames.size() && frames[age - 1].size == drawn.size ? &frames[age - 1] : nullptr;
    if (window.picture.size != drawn.size) {
        window.picture = drawn;
        damage.reset();
    }

    bool strays = false;
    for (int y = 0; y < drawn.size.height; ++y) {
        for (int x = 0; x < drawn.size.width; ++x) {
            const size_t at = (size_t(y) * drawn.size.width + x) * 4;
            const bool is_outside = region && !contains(*region, x, y);
            const bool is_drawn = !std::equal(kJunk.begin(), kJunk.begin() + 3, &drawn.pixels[at]);
            strays |= is_drawn && is_outside;
            if (!is_drawn && old && (keeps || is_outside)) std::copy_n(&old->pixels[at], 4, &drawn.pixels[at]);
            // A compositor may take only what it is told of.
            if (!damage || contains(*damage, x, y)) std::copy_n(&drawn.pixels[at], 4, &window.picture.pixels[at]);
        }
    }
    if (strays) ledger.violations.emplace_back("a frame drew outside its damage region");
    window.buffer = drawn;
    window.swap_damage = damage;
    window.damage_region = std::exchange(region, std::nullopt);
    age_was_asked = false;
    frames.push_front(std::move(drawn));
    frames.resize(std::min(frames.size(), kFramesKept));
}

}  // namespace kachel::test::failing
