// The lowest way in: resources, one pass with explicit operations, and a read-back.
// For brevity, `*` and `value()` stop the program with the message of any error.

#include <cstddef>
#include <cstdio>

#include <kachel/asset/image.h>
#include <kachel/gpu/readback.h>

using namespace kachel;

namespace {

struct Vertex {
    Vec2 position;
    Vec3 color;
};

constexpr const char* kVertexShader = R"(
layout(location = 0) in vec2 a_position;
layout(location = 1) in vec3 a_color;
UNIFORMS(0, 0, View) { vec2 scale; } view;
VARYING(0) mediump vec3 v_color;

void main() {
    v_color = a_color;
    set_position(vec4(a_position * view.scale, 0.0, 1.0));
})";

constexpr const char* kFragmentShader = R"(
VARYING(0) mediump vec3 v_color;
layout(location = 0) out mediump vec4 out_color;

void main() { out_color = vec4(v_color, 1.0); })";

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) {
        std::fputs("usage: example-device OUT.png\n", stderr);
        return 2;
    }
    constexpr Size kSize{640, 360};
    const std::shared_ptr<Device> device = *Device::create();

    const Buffer vertices = *device->create_buffer(
        {BufferUsage::Vertex},
        std::vector<Vertex>{{{0, 0.8F}, {1, 0, 0}}, {{-0.9F, -0.8F}, {0, 1, 0}}, {{0.9F, -0.8F}, {0, 0, 1}}});
    const Program program =
        *device->create_program({{"triangle.vert", kVertexShader}, {"triangle.frag", kFragmentShader}});
    const VertexBufferLayout layout{
        sizeof(Vertex),
        {{0, VertexFormat::Float2, offsetof(Vertex, position)}, {1, VertexFormat::Float3, offsetof(Vertex, color)}}};
    const Pipeline pipeline = *device->create_pipeline({program, {layout}});

    // The four samples are transient: on a tile GPU, only their average reaches memory.
    TextureDesc multisampled{kSize, Format::SRGB8_A8, TextureUsage::Transient};
    multisampled.samples = 4;
    const Texture samples = *device->create_texture(multisampled);
    const Texture picture = *device->create_texture({kSize, Format::SRGB8_A8, TextureUsage::Attachment});
    TargetDesc attachments;
    attachments.colors[0] = {samples};
    attachments.resolves[0] = {picture};
    const Target target = *device->create_target(attachments);
    PassOps ops;
    ops.colors[0] = {LoadOp::Clear, StoreOp::Discard, {Vec4(0.01F, 0.01F, 0.02F, 1)}};

    Queue& queue = device->queue();
    Readback readback(device);
    queue.begin_frame().value();
    queue.begin_pass(target, ops);
    queue.set_pipeline(pipeline);
    queue.set_bind_group(0, {{queue.push_uniforms(Vec2(float(kSize.height) / kSize.width, 1))}});
    queue.set_vertex_buffer(0, vertices);
    queue.draw({3});
    queue.end_pass();
    readback.request(queue, {picture}).value();
    queue.end_frame().value();

    save_png({kSize, readback.wait()->rgba}, argv[1]).value();
}
