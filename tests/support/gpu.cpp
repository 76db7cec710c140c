#include "support/gpu.h"

#include <cstdlib>

#include <dlfcn.h>

namespace kachel::test {
namespace {

constexpr const char* kPaintVertex = R"(
    UNIFORMS(0, 0, Paint) { vec4 color; vec4 depth; } paint;
    FLAT_VARYING(0) vec4 v_color;
    void main() {
        v_color = paint.color;
        set_position(vec4(VERTEX_INDEX == 1 ? 3 : -1, VERTEX_INDEX == 2 ? 3 : -1, paint.depth.x * 2.0 - 1.0, 1));
    })";

constexpr const char* kPaintFragment = R"(
    FLAT_VARYING(0) vec4 v_color;
    layout(location = 0) out vec4 colors[4];
    void main() { colors[0] = colors[1] = colors[2] = colors[3] = v_color; })";

Spy& fresh_spy() {
    void* library = dlopen(KACHEL_SPY_EGL, RTLD_LAZY | RTLD_LOCAL);
    KACHEL_ASSERT(library, dlerror());
    return *reinterpret_cast<decltype(&kachel_spy)>(dlsym(library, "kachel_spy"))() = {};
}

}  // namespace

Vec4 to_vec4(Color color) {
    return Vec4(color >> 24, color >> 16 & 255, color >> 8 & 255, color & 255) / 255.0F;
}

std::vector<uint8_t> texels(const std::vector<Color>& colors) {
    std::vector<uint8_t> bytes;
    for (const Color color : colors) {
        for (const int shift : {24, 16, 8, 0}) bytes.push_back(uint8_t(color >> shift));
    }
    return bytes;
}

Corners corners_of(const Readback::Pixels& pixels) {
    const auto at = [&](size_t index) {
        const uint8_t* rgba = &pixels.rgba.at(index * 4);
        return Color(rgba[0]) << 24 | Color(rgba[1]) << 16 | Color(rgba[2]) << 8 | rgba[3];
    };
    const size_t width = pixels.size.width;
    return {at(0), at(width - 1), at(pixels.size.area() - width), at(pixels.size.area() - 1)};
}

void GpuTest::TearDown() {
    use(nullptr);
    if (disabled_by_environment_) setenv("KACHEL_DISABLE", disabled_by_environment_->c_str(), 1);
}

void GpuTest::start(DeviceOptions options) {
    use(nullptr);
    use(*Device::create(std::move(options)));
}

void GpuTest::use(std::shared_ptr<Device> created) {
    programs_.clear();
    device = std::move(created);
}

void GpuTest::ignore_environment() {
    if (const char* names = std::getenv("KACHEL_DISABLE")) disabled_by_environment_ = names;
    unsetenv("KACHEL_DISABLE");
}

Texture GpuTest::attachment(Format format, int samples, TextureUsage usage) {
    return *device->create_texture({kSize, format, usage, TextureType::Flat, 1, 1, samples, "image"});
}

Target GpuTest::target(TextureHandle color, TextureHandle depth) {
    return *device->create_target({{{{color}}}, {depth}});
}

Pipeline GpuTest::pipeline(const ProgramDesc& program, PipelineDesc state) {
    state.program = programs_.emplace_back(*device->create_program(program));
    return *device->create_pipeline(state);
}

Pipeline GpuTest::painter(PipelineDesc state) {
    return pipeline({{"paint.vert", kPaintVertex}, {"paint.frag", kPaintFragment}}, std::move(state));
}

Pipeline GpuTest::fullscreen(const std::string& fragment) {
    return pipeline({fullscreen_vertex_shader(), {"test.frag", "VARYING(0) vec2 v_uv; out vec4 color;\n" + fragment}});
}

void GpuTest::paint(PipelineHandle pipeline, Color color, float depth) {
    queue().set_pipeline(pipeline);
    queue().set_bind_group(0, {{queue().push_uniforms(std::array{to_vec4(color), Vec4(depth)})}});
    queue().draw({3});
}

Result<void> GpuTest::frame(const std::function<void()>& commands) {
    KACHEL_TRY(queue().begin_frame());
    commands();
    return queue().end_frame();
}

Result<void> GpuTest::pass(TargetHandle target, const std::function<void()>& commands, const PassOps& ops) {
    return frame([&] {
        queue().begin_pass(target, ops);
        commands();
        queue().end_pass();
    });
}

Readback::Pixels GpuTest::read(TextureImage image) {
    Readback readback(device);
    frame([&] { readback.request(queue(), image).value(); }).value();
    return *readback.wait();
}

SpiedTest::SpiedTest() : spy(fresh_spy()) {}

DeviceOptions SpiedTest::spied(Optimizations optimizations) {
    return {{}, optimizations, false, log_to_stderr, KACHEL_SPY_EGL};
}

SpiedTest::Arguments SpiedTest::arguments_of(std::string_view function) const {
    Arguments arguments;
    for (const Spy::Call& call : spy.calls) {
        if (call.name == function) arguments.push_back(call.arguments);
    }
    return arguments;
}

std::string SpiedTest::outline() const {
    constexpr std::pair<const char*, const char*> kWords[] = {
        {"glBindFramebuffer", "bind"}, {"glClearBuffer", "clear"},    {"glDrawArrays", "draw"},
        {"glDrawElements", "draw"},    {"glBlitFramebuffer", "blit"}, {"glInvalidate", "invalidate"}};
    std::string words;
    for (const Spy::Call& call : spy.calls) {
        for (const auto& [prefix, word] : kWords) {
            if (call.name.rfind(prefix, 0) == 0) words.append(words.empty() ? "" : " ").append(word);
        }
    }
    return words;
}

}  // namespace kachel::test
