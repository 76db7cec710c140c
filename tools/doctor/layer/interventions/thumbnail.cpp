#include "layer/interventions/thumbnail.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "layer/interventions/draw_framebuffer.h"
#include "layer/interventions/reading.h"

namespace kachel::doctor::layer {
namespace {

constexpr int kLongestSide = 160;

using Color = std::array<float, 3>;
/// The top row is first.
struct Miniature {
    Size size;
    std::vector<Color> colors;
};

Size fitted(Size size) {
    const int longest = std::max({size.width, size.height, kLongestSide});
    return {std::max(1, size.width * kLongestSide / longest), std::max(1, size.height * kLongestSide / longest)};
}

/// Averages boxes of the read framebuffer's pixels, and holds one row of boxes at a time.
template <class Channel>
Miniature shrink(Size size, GLenum format, GLenum type) {
    const int channels = format == GL_DEPTH_COMPONENT ? 1 : 4;
    Miniature small{fitted(size), {}};
    std::vector<Channel> strip;
    for (int row = small.size.height - 1; row >= 0; --row) {
        const int bottom = row * size.height / small.size.height;
        const int height = (row + 1) * size.height / small.size.height - bottom;
        strip.assign(size_t(size.width) * height * channels, 0);
        KACHEL_REAL(glReadPixels)(0, bottom, size.width, height, format, type, strip.data());
        for (int column = 0; column < small.size.width; ++column) {
            const int left = column * size.width / small.size.width;
            const int width = (column + 1) * size.width / small.size.width - left;
            std::array<double, 3> sum{};
            for (int y = 0; y < height; ++y) {
                for (int x = left; x < left + width; ++x) {
                    const Channel* pixel = &strip[(size_t(y) * size.width + x) * channels];
                    for (int channel = 0; channel < 3; ++channel) sum[channel] += pixel[channel % channels];
                }
            }
            const double count = width * height;
            small.colors.push_back({float(sum[0] / count), float(sum[1] / count), float(sum[2] / count)});
        }
    }
    return small;
}

template <class Function>
Miniature mapped(Miniature small, Function function) {
    for (Color& color : small.colors) std::transform(color.begin(), color.end(), color.begin(), function);
    return small;
}

/// For values that are no colours: the least becomes black, and the greatest white.
Miniature stretched(Miniature small, bool has_one_channel) {
    float least = INFINITY;
    float greatest = -INFINITY;
    for (const Color& color : small.colors) {
        const auto [low, high] = std::minmax_element(color.begin(), has_one_channel ? color.begin() + 1 : color.end());
        least = std::min(least, *low);
        greatest = std::max(greatest, *high);
    }
    return mapped(std::move(small), [=](float value) { return (value - least) / (greatest - least); });
}

/// From 0 to 1, as a display should show it.
Miniature read_miniature(const DrawFramebuffer& framebuffer, int slot, Size size) {
    const GLenum type = framebuffer.component_type(slot);
    const bool has_one_channel = framebuffer.has_one_channel(slot);
    if (slot == kDepthSlot) {
        return stretched(type == GL_FLOAT ? shrink<GLfloat>(size, GL_DEPTH_COMPONENT, GL_FLOAT)
                                          : shrink<GLushort>(size, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT),
                         true);
    }
    switch (type) {
        case GL_INT: return stretched(shrink<GLint>(size, GL_RGBA_INTEGER, type), has_one_channel);
        case GL_UNSIGNED_INT: return stretched(shrink<GLuint>(size, GL_RGBA_INTEGER, type), has_one_channel);
        case GL_SIGNED_NORMALIZED: return stretched(shrink<GLbyte>(size, GL_RGBA, GL_BYTE), has_one_channel);
        case GL_FLOAT:
            if (has_one_channel) return stretched(shrink<GLfloat>(size, GL_RGBA, type), true);
            return mapped(shrink<GLfloat>(size, GL_RGBA, type), [](float light) { return std::pow(light, 1 / 2.2F); });
        default:  // An sRGB target is read as it is encoded.
            return mapped(shrink<GLubyte>(size, GL_RGBA, GL_UNSIGNED_BYTE), [](float value) { return value / 255; });
    }
}

std::vector<unsigned char> to_rgba8(const Miniature& small, bool is_grey) {
    std::vector<unsigned char> pixels;
    for (const Color& color : small.colors) {
        for (int channel = 0; channel < 3; ++channel) {
            const float value = color[is_grey ? 0 : channel];
            pixels.push_back(value > 0 ? std::lround(std::min(value, 1.0F) * 255) : 0);  // Also for what is no number.
        }
        pixels.push_back(255);
    }
    return pixels;
}

std::optional<int> slot_to_show(const BorrowedContext& context, const DrawFramebuffer& framebuffer, const Run& run) {
    const Aspects colors = framebuffer.drawn_colors();
    if (run.wrote_color && colors != 0) {
        const int slot = *SlotsOf(colors);
        return slot == 0 || context.version() >= 30 ? std::optional(slot) : std::nullopt;
    }
    const bool can_read = context.has_extension("GL_NV_read_depth") && integer(GL_SAMPLES) <= 1;
    return can_read && framebuffer.has(kDepthSlot) ? std::optional(kDepthSlot) : std::nullopt;
}

/// Only framebuffer 0 averages its samples for a read.
void read_from_resolved_copy(BorrowedContext& context, const DrawFramebuffer::Image& image) {
    const GLuint drawn = framebuffer_bound_to(GL_FRAMEBUFFER);
    const auto [width, height] = image.size;
    const GLuint copy = draw_to_scratch(context, image.internal_format, width, height);
    context.disable(GL_SCISSOR_TEST);
    KACHEL_REAL(glBlitFramebuffer)(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    context.bind_framebuffer(GL_DRAW_FRAMEBUFFER, drawn);
    read_from(context, copy, 0);
}

}  // namespace

void take_thumbnail(const Run& run, bool is_at_swap) {
    BorrowedContext context;
    if (!context.is_usable()) return;
    const DrawFramebuffer framebuffer(context);
    const bool is_surface = framebuffer.name() == 0;
    if (!framebuffer.is_complete() || (is_surface && !reads_draw_surface())) return;
    if (framebuffer.may_lose_samples() && !(is_surface && is_at_swap)) return;
    const std::optional<int> slot = slot_to_show(context, framebuffer, run);
    if (!slot) return;
    const DrawFramebuffer::Image image = framebuffer.image(*slot);
    if (image.size.empty()) return;

    if (*slot == kDepthSlot) {
        context.bind_framebuffer(GL_READ_FRAMEBUFFER, framebuffer.name());
    } else {
        read_from(context, framebuffer.name(), *slot);
    }
    if (!is_surface && integer(GL_SAMPLES) > 1) {
        if (context.version() < 30 || image.internal_format == 0) return;
        read_from_resolved_copy(context, image);
    }
    pack_tightly(context);
    const Miniature small = read_miniature(framebuffer, *slot, image.size);
    if (!context.had_no_errors()) return;
    const uint64_t words[] = {run.last_ordinal, uint64_t(small.size.width), uint64_t(small.size.height)};
    write_record(Call::ThumbnailNote, words, as_bytes(to_rgba8(small, framebuffer.has_one_channel(*slot))));
}

}  // namespace kachel::doctor::layer
