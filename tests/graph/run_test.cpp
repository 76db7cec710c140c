// Graphs on a real driver, judged by their pixels and by the calls that they make.

#include <algorithm>
#include <cstdlib>

#include "graph/random_graph.h"
#include "kachel/graph/compiled_graph.h"
#include "support/gpu.h"
#include "support/host_context.h"

namespace kachel::test {
namespace {

// zink 25 splits a pass at a texture barrier, and its pass tracking then seems to apply the final invalidate to both
// halves. It reads this variable once, so it is set before any test.
[[maybe_unused]] const int kWithoutZinkPassTracking = setenv("ZINK_DEBUG", "norp", 0);

class Running : public SpiedTest {
protected:
    TargetId import(TextureHandle texture, const ImportDesc& contents = {Contents::Undefined}) {
        return graph.import({texture}, device->describe(texture), contents);
    }
    Graph::Pass& add_painting(PipelineHandle with, Color color, float depth = 0.5F) {
        return graph.add_pass("paint").draws([=](const PassContext&) { paint(with, color, depth); });
    }
    Pipeline depth_painter() { return painter({{}, {}, {}, {}, {}, DepthState{}}); }

    /// Runs the graph with the spy recording nothing else, and starts a new one.
    CompiledGraph run() {
        CompiledGraph compiled = *CompiledGraph::compile(*device, std::exchange(graph, {}));
        read({attachment()});  // Leaves another framebuffer bound.
        spy.calls.clear();
        EXPECT_TRUE(succeeded(frame([&] { compiled.run(queue()); })));
        return compiled;
    }

    Graph graph;
};

TEST_F(Running, DepthSurvivesAPassThatOnlyTestsIt) {
    start(spied());
    const Pipeline tested = depth_painter();
    const Texture pictures[] = {attachment(), attachment(), attachment()};
    const ImportDesc on_blue{Contents::Undefined, Contents::Valid, 1, {to_vec4(kBlue)}};
    const TargetId depth = graph.create({"depth", kSize, Format::D24S8});
    add_painting(tested, kRed, 0.2F).writes(import(pictures[0], on_blue)).writes(depth).within(kTop);
    add_painting(tested, kGreen, 0.4F).writes(import(pictures[1], on_blue)).tests(depth);
    add_painting(tested, kYellow, 0.6F).writes(import(pictures[2], on_blue)).writes(depth);
    run();
    EXPECT_EQ(outline(), "bind clear clear draw bind clear draw bind clear draw invalidate");
    EXPECT_EQ(corners(pictures[1]), (Corners{kBlue, kBlue, kGreen, kGreen}));
    EXPECT_EQ(corners(pictures[2]), (Corners{kBlue, kBlue, kYellow, kYellow}));
}

TEST_F(Running, FourViewsInOnePassEachHaveTheirOwnUniforms) {
    start(spied());
    const Pipeline tested = depth_painter();
    const Texture picture = attachment();
    const TargetId screen = import(picture);
    const TargetId depth = graph.create({"depth", kSize, Format::D16});
    const Corners colors{kRed, kGreen, kBlue, kYellow};
    for (int view = 0; view < 4; ++view) {
        add_painting(tested, colors[view]).writes(screen).writes(depth).within({view % 2 * 8, view / 2 * 8, 8, 8});
    }
    run();
    EXPECT_EQ(outline(), "bind clear clear draw draw draw draw invalidate");
    std::vector<int64_t> offsets;
    for (const auto& range : arguments_of("glBindBufferRange")) {
        if (range[1] == 0) offsets.push_back(range[3]);
    }
    EXPECT_EQ(std::unique(offsets.begin(), offsets.end()) - offsets.begin(), 4);
    EXPECT_EQ(corners(picture), colors);
}

TEST_F(Running, ReplacingAnAreaResetsColourAndDepthOnlyThere) {
    start(spied());
    const Pipeline tested = depth_painter();
    const Texture picture = attachment();
    const TargetId screen = import(picture, {Contents::Undefined, Contents::Valid, 1, {to_vec4(kBlue)}});
    const TargetId depth = graph.create({"depth", kSize, Format::D24S8});
    add_painting(tested, kRed, 0.1F).writes(screen).writes(depth);
    graph.add_pass("reset").replaces(screen).replaces(depth).within(kTop);
    add_painting(tested, kGreen, 0.9F).writes(screen).tests(depth).within(kLeft);
    run();
    EXPECT_EQ(corners(picture), (Corners{kGreen, kBlue, kRed, kRed}));
}

TEST_F(Running, AnAreaMovesWithoutANewPlanAndIsPricedWhereItIs) {
    start(spied());
    const Pipeline plain = painter({});
    const Texture picture = attachment(), source = attachment();
    graph.add_pass("clear").writes(import(picture, {Contents::Undefined, Contents::Valid, 1, {to_vec4(kBlue)}}));
    run();

    const TargetId sampled = import(source, {});
    add_painting(plain, kRed).writes(import(picture, {})).samples(sampled).within({0, 0, 1, 1});
    CompiledGraph moving = *CompiledGraph::compile(*device, std::exchange(graph, {}));
    moving.set_area(kTop);
    EXPECT_TRUE(succeeded(frame([&] { moving.run(queue()); })));
    EXPECT_EQ(corners(picture), (Corners{kRed, kRed, kBlue, kBlue}));
    EXPECT_EQ(moving.traffic()[0].area, kTop);

    const auto sampled_bytes = [&] { return price_frame(moving.traffic(), gpu_profiles()[0]).bytes.sampled; };
    EXPECT_EQ(sampled_bytes(), kSize.area() * 4 / 2);
    moving.set_footprint(sampled, 1);
    EXPECT_EQ(sampled_bytes(), kSize.area() * 4);
}

TEST_F(Running, ADriverWithoutTileMsaaIsPricedAsATileGpuUnlessItIsOne) {
    const auto passes_and_notes = [&](const char* renderer, Optimizations optimizations) {
        spy.renderer = renderer;
        spy.gl_extensions = "";
        start(spied(optimizations));
        const Texture picture = attachment();
        graph.add_pass("main").writes(import(picture, {Contents::Undefined, Contents::Valid, 4}));
        const GpuProfile& generic = gpu_profiles()[0];
        return std::pair(int(price_frame(run().traffic(), generic).passes.size()),
                         int(start_report(*device, generic).notes.size()));
    };
    EXPECT_EQ(passes_and_notes("llvmpipe", {}), std::pair(1, 1));
    EXPECT_EQ(passes_and_notes("llvmpipe", Optimizations().without(Optimization::TileMsaa)), std::pair(2, 0));
    EXPECT_EQ(passes_and_notes("Mali-G57", {}), std::pair(2, 0));
}

class HostGraph : public Running {
protected:
    /// Draws two passes into a framebuffer of the host's, and expects both in the picture.
    void draw_twice(GLuint name, Optimizations optimizations = {}, int samples = 1) {
        use(*Device::adopt_current_context(spied(optimizations)));
        const Pipeline tested = depth_painter();
        const HostFramebuffer window = *device->import_framebuffer({name, kSize, Format::RGBA8, Format::D24S8});
        const TargetId screen = import(window.color, {Contents::Undefined, Contents::Valid, samples, {to_vec4(kBlue)}});
        const TargetId depth = import(window.depth, {Contents::Undefined, Contents::Undefined, samples});
        add_painting(tested, kRed, 0.2F).writes(screen).writes(depth).within(kTop);
        add_painting(tested, kGreen, 0.4F).writes(screen).writes(depth).within(kLeft);
        const CompiledGraph compiled = run();
        calls = outline();
        invalidations = arguments_of("glInvalidateFramebuffer");
        EXPECT_EQ(corners(window.color), (Corners{kRed, kRed, kGreen, kBlue}));
    }

    HostContext host;
    std::string calls;
    Arguments invalidations;
};

TEST_F(HostGraph, TheSecondPassKeepsWhatTheFirstDrew) {
    draw_twice(0);
    EXPECT_EQ(calls, "bind clear clear draw draw invalidate");
    draw_twice(0, Optimizations().without(Optimization::PassMerging));
    EXPECT_EQ(calls, "bind clear clear draw draw invalidate");
    EXPECT_EQ(queue().counters().passes, 2U);
}

TEST_F(HostGraph, InvalidationUsesTheEnumsOfItsFramebuffer) {
    spy.renderer = "any";
    draw_twice(0);
    EXPECT_EQ(invalidations, (Arguments{{GL_FRAMEBUFFER, GL_DEPTH, GL_STENCIL}}));
    draw_twice(host.make_framebuffer());
    EXPECT_EQ(invalidations, (Arguments{{GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT}}));
    spy.renderer = "ANGLE";
    draw_twice(0);
    EXPECT_EQ(invalidations, (Arguments{{GL_FRAMEBUFFER, GL_DEPTH}}));
}

TEST_F(HostGraph, MultisampledPassesAgreeOnWhichWayIsUp) {
    const GLuint framebuffer = host.make_framebuffer();
    draw_twice(framebuffer, {}, 4);
    draw_twice(framebuffer, Optimizations().without(Optimization::PassMerging), 4);
}

/// Each pass blends a slanted, sloping triangle whose colour depends on all that it samples.
constexpr const char* kRandomVertex = R"(
    UNIFORMS(0, 0, Pass) { vec4 seed; };
    VARYING(0) vec4 v_seed;
    VARYING(1) vec2 v_uv;
    void main() {
        vec2 ndc = vec2(VERTEX_INDEX == 1 ? 1.0 + seed.x : -1.0, VERTEX_INDEX == 2 ? 1.0 + seed.y : -1.0);
        v_seed = seed;
        v_uv = ndc_to_uv(ndc);
        set_position(vec4(ndc, seed.z - 0.5 + 0.2 * ndc.x, 1));
    })";
constexpr const char* kRandomFragment = R"(
    TEXTURE(0, 0, highp sampler2D, image);
    VARYING(0) vec4 v_seed;
    VARYING(1) vec2 v_uv;
    layout(location = 0) out vec4 colors[4];
    void main() {
        vec4 color = vec4(0.25 * (v_seed.rgb + texture(image, v_uv).gbr), 0.5);
        colors[0] = color; colors[1] = color.gbra; colors[2] = color.brga; colors[3] = color.bgra;
    })";

class RandomGraphs : public Running {
protected:
    /// The exported colours of each graph, one after another; nothing for a graph that the reference refuses.
    std::vector<std::vector<uint8_t>> pictures(Optimizations optimizations, uint32_t count) {
        start({{}, optimizations});
        const Pipeline blended = pipeline({{"random.vert", kRandomVertex}, {"random.frag", kRandomFragment}},
                                          {{}, {}, {}, {}, {}, DepthState{}, {}, Blend::Over});
        const Sampler sampler = *device->create_sampler({Sampling::clamped(Filter::Nearest)});
        const Texture blank = *device->create_texture({{1, 1}}, texels({kBlue}));
        const auto finish_pass = [&](Graph::Pass& pass, size_t index) {
            pass.draws([&, uses = pass.uses, seed = glm::fract(float(index + 1) * Vec4(0.37F, 0.61F, 0.83F, 0))](
                           const PassContext& context) {
                const auto draw = [&](TextureHandle texture) {
                    queue().set_pipeline(blended);
                    queue().set_bind_group(0, {{queue().push_uniforms(seed)}, {{{texture, sampler}}}});
                    queue().draw({3});
                };
                for (const Graph::Use& use : uses) {
                    if (use.access == Graph::Access::Sample) draw(context.texture(use.target));
                }
                draw(blank);
            });
        };

        std::vector<std::vector<uint8_t>> all_pictures(count);
        for (uint32_t seed = 0; seed < count; ++seed) {
            std::vector<Texture> imports;
            graph = random_graph(
                seed, kSize, [&](const TextureDesc& desc) { return make_image(desc, imports); }, finish_pass);
            if (!plan_graph(graph, Optimizations::none())) continue;
            const CompiledGraph compiled = run();
            for (const Graph::Target& target : compiled.graph().targets()) {
                if (!target.imported || target.at_exit != Contents::Valid || has_depth(target.desc.format)) continue;
                const std::vector<uint8_t> rgba = read(*target.imported).rgba;
                all_pictures[seed].insert(all_pictures[seed].end(), rgba.begin(), rgba.end());
            }
        }
        return all_pictures;
    }

private:
    TextureImage make_image(const TextureDesc& desc, std::vector<Texture>& owners) {
        return {owners.emplace_back(*device->create_texture(desc, std::vector<uint8_t>(desc.bytes_at(0), 0xA0)))};
    }
};

TEST_F(RandomGraphs, DrawWhatTheSwitchedOffPlanDraws) {
    constexpr uint32_t kGraphs = 150;
    const auto expected = pictures(Optimizations::none(), kGraphs);
    // zink 25 can lose the clear or the samples of an on-tile pass that samples a fresh texture. ANGLE's form of the
    // extension (docs/test-drivers.md) draws the same calls correctly, so it is the one that checks that path here.
    const bool is_zink = device->capabilities().renderer.rfind("zink", 0) == 0;
    const auto actual = pictures(is_zink ? Optimizations().without(Optimization::TileMsaa) : Optimizations(), kGraphs);
    uint32_t compared = 0;
    for (uint32_t seed = 0; seed < kGraphs; ++seed) {
        compared += !expected[seed].empty();
        // A resolve on the tile and a blit may round differently.
        EXPECT_TRUE(std::equal(actual[seed].begin(), actual[seed].end(), expected[seed].begin(), expected[seed].end(),
                               [](int a, int b) { return std::abs(a - b) <= 1; }))
            << "seed " << seed;
    }
    EXPECT_GT(compared, kGraphs / 2);
}

}  // namespace
}  // namespace kachel::test
