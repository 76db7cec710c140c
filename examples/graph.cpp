// Custom passes: say what each reads and writes, and the planner derives the order and every load and store.
// For brevity, `*` and `value()` stop the program with the message of any error.

#include <cstdio>

#include <kachel/asset/image.h>
#include <kachel/gpu/readback.h>
#include <kachel/graph/compiled_graph.h>

using namespace kachel;

namespace {

constexpr const char* kSky = R"(
VARYING(0) highp vec2 v_uv;
layout(location = 0) out mediump vec4 out_color;

void main() { out_color = vec4(mix(vec3(0.01, 0.02, 0.1), vec3(0.3, 0.05, 0.1), v_uv.y * v_uv.y), 1.0); })";

constexpr const char* kRing = R"(
VARYING(0) highp vec2 v_uv;
layout(location = 0) out mediump vec4 out_color;

void main() {
    float from_ring = abs(length((v_uv - 0.5) * vec2(16.0 / 9.0, 1.0)) - 0.3);
    out_color = vec4(1.0 / (1.0 + 4000.0 * from_ring * from_ring));
})";

constexpr const char* kGlow = R"(
TEXTURE(0, 0, mediump sampler2D, u_ring);
VARYING(0) highp vec2 v_uv;
layout(location = 0) out mediump vec4 out_color;

void main() { out_color = vec4(1.0, 0.5, 0.1, 0.0) * texture(u_ring, v_uv).r; })";

struct Effect {
    Effect(Device& device, const ShaderFile& fragment, Blend blend)
        : program(*device.create_program({fullscreen_vertex_shader(), fragment})) {
        PipelineDesc desc{program};
        desc.blend = blend;
        pipeline = *device.create_pipeline(desc);
    }

    void draw(Queue& queue, SampledTexture input = {}) const {
        queue.set_pipeline(pipeline);
        queue.set_bind_group(0, {{}, {input}});
        queue.draw({3});
    }

    Program program;
    Pipeline pipeline;
};

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) {
        std::fputs("usage: example-graph OUT.png\n", stderr);
        return 2;
    }
    // In an application that has its own context, this is Device::adopt_current_context().
    const std::shared_ptr<Device> device = *Device::create();
    const Effect sky(*device, {"sky.frag", kSky}, Blend::Replace);
    const Effect ring(*device, {"ring.frag", kRing}, Blend::Replace);
    const Effect glow(*device, {"glow.frag", kGlow}, Blend::Add);
    const Sampler smooth = *device->create_sampler({Sampling::clamped()});
    TextureDesc desc{{1280, 720}, Format::SRGB8_A8, TextureUsage::Attachment};
    desc.label = "picture";
    const Texture picture = *device->create_texture(desc);

    // Run as written, this would store the picture and load it again. The plan draws the ring first.
    Graph graph;
    const TargetId output = graph.import({picture}, desc, {Contents::Undefined});
    const TargetId mask = graph.create({"mask", {320, 180}, Format::R8});
    graph.add_pass("sky").writes(output).draws([&](const PassContext& pass) { sky.draw(pass.queue); });
    graph.add_pass("ring").writes(mask).draws([&](const PassContext& pass) { ring.draw(pass.queue); });
    graph.add_pass("glow").samples(mask).writes(output).draws([&](const PassContext& pass) {
        glow.draw(pass.queue, {pass.texture(mask), smooth});
    });
    CompiledGraph compiled = *CompiledGraph::compile(*device, std::move(graph));

    Queue& queue = device->queue();
    Readback readback(device);
    queue.begin_frame().value();
    compiled.run(queue);
    readback.request(queue, {picture}).value();
    queue.end_frame().value();
    save_png({desc.size, readback.wait()->rgba}, argv[1]).value();

    const GpuProfile profile = *find_gpu_profile("generic");
    Report report = start_report(*device, profile);
    report.frames.add(price_frame(compiled.traffic(), profile));
    std::printf("%s\n%s", explain(compiled.plan(), compiled.graph()).c_str(), to_table(report).c_str());
}
