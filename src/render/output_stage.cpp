#include "render/output_stage.h"

#include <cmath>

namespace kachel {

OutputStage OutputStage::of(const Panel& panel, Format output, bool swaps_red_and_blue) {
    return {panel.color_matrix != Mat3(1), panel.dither_bits > 0, output != Format::SRGB8_A8, swaps_red_and_blue};
}

void OutputStage::define(ShaderChoice& shaders) const {
    shaders.define("COLOR_MATRIX", color_matrix).define("DITHER", dither).define("ENCODE_SRGB", encode);
    shaders.define("SWAP_RED_AND_BLUE", swap_red_and_blue);
}

BufferRange OutputStage::push_uniforms(Queue& queue, const Panel& panel) const {
    if (!color_matrix && !dither) return {};
    const Mat3& matrix = panel.color_matrix;
    return queue.push_uniforms(std::array{Vec4(matrix[0], 0), Vec4(matrix[1], 0), Vec4(matrix[2], 0),
                                          Vec4(float((1 << panel.dither_bits) - 1))});
}

Vec4 OutputStage::clear_color(Vec4 color, const Panel& panel) const {
    if (color_matrix) color = Vec4(glm::clamp(panel.color_matrix * Vec3(color), 0.0F, 1.0F), color.a);
    for (int channel = 0; channel < 3; ++channel) {
        const float level = std::round(linear_to_srgb(color[channel]) * 255) / 255;
        color[channel] = encode ? level : srgb_to_linear(level);
    }
    if (swap_red_and_blue) std::swap(color.r, color.b);
    return color;
}

}  // namespace kachel
