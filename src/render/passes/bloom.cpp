#include "render/passes/bloom.h"

#include <fmt/core.h>

namespace kachel {
namespace {

constexpr float kWhite = 1.0F / 32;  // 1 / BLOOM_RANGE of shaders/display_color.glsl
constexpr float kWiderShare = 0.6F;
/// The pyramid stops at about this height, so that the glow is the same share of any picture.
constexpr int kSmallestHeight = 24;

struct BloomUniforms {
    Vec2 texel;
    float threshold = kWhite;
    float wider_share = kWiderShare;
};

}  // namespace

ShaderChoice Bloom::shaders_for(Step step) {
    return ShaderChoice{{}, "bloom.frag"}.define("THRESHOLD", step == Step::Threshold).define("UP", step == Step::Up);
}

Result<TargetId> Bloom::declare(Graph& graph, Pool& pool, Size output, std::optional<TargetId> shadow_map) {
    // With no float target, sRGB's curve spends its eight bits best.
    const Format format =
        pool.device().capabilities().can_render_to(Format::R11G11B10F) ? Format::R11G11B10F : Format::SRGB8_A8;
    KACHEL_ASSIGN(const SamplerHandle linear, pool.assets().sampler({Sampling::clamped()}));
    const auto add_step = [&](Step step, size_t level, TargetId source,
                              std::optional<TargetId> same_size) -> Result<TargetId> {
        KACHEL_ASSIGN(const PipelineHandle pipeline, pool.pipelines().get(shaders_for(step), {}));
        const Size source_size = graph.target(source).desc.size;
        const std::string name = fmt::format("bloom {} {}", step == Step::Up ? "up" : "down", level);
        const TargetId target =
            graph.create({name, same_size ? graph.target(*same_size).desc.size : half_of(source_size), format});
        Graph::Pass& pass = graph.add_pass(name).replaces(target).samples(source);
        if (same_size) pass.samples(*same_size);
        pass.draws([=](const PassContext& context) {
            BindGroup bindings{
                {context.queue.push_uniforms(BloomUniforms{1.0F / Vec2(source_size.width, source_size.height)})}};
            bindings.textures[0] = {context.texture(source), linear};
            if (same_size) bindings.textures[1] = {context.texture(*same_size), linear};
            draw_fullscreen(context.queue, pipeline, bindings);
        });
        return target;
    };

    // With one sample in each of these large pixels, the glow of anything thin would flicker as it moves.
    const int samples = pool.device().capabilities().max_samples;
    std::vector<TargetId> levels{graph.create({"bloom source", half_of(output), format, samples})};
    source_.declare(graph, "bloom source", {levels[0], {}, shadow_map});
    do {
        KACHEL_ASSIGN(const TargetId smaller,
                      add_step(levels.size() == 1 ? Step::Threshold : Step::Down, levels.size(), levels.back(), {}));
        levels.push_back(smaller);
    } while (graph.target(levels.back()).desc.size.height > kSmallestHeight);

    TargetId blurred = levels.back();
    for (size_t level = levels.size() - 2; level > 0; --level) {
        KACHEL_ASSIGN(blurred, add_step(Step::Up, level, blurred, levels[level]));
    }
    return blurred;
}

}  // namespace kachel
