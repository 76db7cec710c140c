#include "base/fail.h"
#include "render/display_impl.h"
#include "render/settings.h"

namespace kachel {
namespace {

/// The output holds colour times coverage, multiplied in linear light.
Image with_straight_alpha(Readback::Pixels pixels) {
    std::array<float, 256> linear;
    for (size_t level = 0; level < linear.size(); ++level) linear[level] = srgb_to_linear(float(level) / 255);
    for (uint8_t* pixel = pixels.rgba.data(); pixel != pixels.rgba.data() + pixels.rgba.size(); pixel += 4) {
        if (pixel[3] == 0 || pixel[3] == 255) continue;
        for (int channel = 0; channel < 3; ++channel) {
            pixel[channel] = uint8_t(
                std::lround(255 * linear_to_srgb(std::min(linear[pixel[channel]] * 255 / float(pixel[3]), 1.0F))));
        }
    }
    return {pixels.size, std::move(pixels.rgba)};
}

/// Runs `record` in a frame, and ends the frame whatever it returns.
template <class Record>
Result<void> in_frame(Queue& queue, Record record) {
    KACHEL_TRY(queue.begin_frame());
    const Result<void> recorded = record();
    const Result<void> ended = queue.end_frame();
    return recorded ? ended : recorded;
}

Result<void> request(Display::Impl& display, Readback& readback) {
    if (!display.has_picture) return invalid("the display has drawn no picture at this size");
    Queue& queue = display.pool->device().queue();
    return in_frame(queue, [&] { return readback.request(queue, {display.output}); });
}

}  // namespace

Display::Display(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Display::Display(Display&& other) noexcept = default;
Display& Display::operator=(Display&& other) noexcept = default;
Display::~Display() = default;

Size Display::size() const {
    return impl_->size;
}
const RenderSettings& Display::settings() const {
    return impl_->settings;
}
void Display::set_camera(NodeId camera) {
    impl_->camera = camera;
}

Result<void> Display::resize(Size size) {
    if (impl_->output && size == impl_->size) return {};
    TextureDesc desc{size, Format::SRGB8_A8, TextureUsage::Attachment};
    desc.label = "output";
    KACHEL_ASSIGN(impl_->output, impl_->pool->device().create_texture(desc));
    impl_->size = size;
    impl_->has_picture = false;
    if (impl_->renderer) impl_->renderer->invalidate();
    return {};
}

Result<void> Display::set_settings(const RenderSettings& settings) {
    KACHEL_TRY(validate(settings));
    impl_->settings = settings;
    if (impl_->renderer) impl_->renderer->set_settings(settings);
    return {};
}

Result<bool> Display::draw(Scene& scene) {
    Impl& display = *impl_;
    scene.commit();
    const std::shared_ptr<const SceneState> state = scene.state();
    if (display.scene.lock() != state) {
        display.renderer.emplace(*display.pool, display.settings);
        display.scene = state;
    }
    display.drew = false;
    KACHEL_ASSIGN(const View view, view_for(*state, display.camera, display.size));
    if (!display.renderer->look(*state, view)) return false;

    Queue& queue = display.pool->device().queue();
    KACHEL_TRY(in_frame(
        queue, [&] { return display.renderer->record(queue, *state, display.pool->resident(state), display.output); }));
    display.renderer->finish(*state);
    display.has_picture = display.drew = true;
    return true;
}

Result<Image> Display::read_pixels() {
    Readback readback(impl_->pool->device().shared_from_this());
    KACHEL_TRY(request(*impl_, readback));
    KACHEL_ASSIGN(Readback::Pixels pixels, readback.wait());
    return with_straight_alpha(std::move(pixels));
}

Result<void> Display::request_pixels() {
    return request(*impl_, impl_->readback);
}

Result<std::optional<Image>> Display::poll_pixels() {
    Readback::Pixels pixels;
    KACHEL_ASSIGN(const bool arrived, impl_->readback.poll(pixels));
    return arrived ? with_straight_alpha(std::move(pixels)) : std::optional<Image>();
}

Report Display::start_report(const GpuProfile& profile) const {
    return kachel::start_report(impl_->pool->device(), profile);
}

FrameTraffic Display::traffic(const GpuProfile& profile) const {
    if (!impl_->drew) return {};
    std::vector<PassUse> passes;
    for (const CompiledGraph* graph : impl_->renderer->graphs())
        passes.insert(passes.end(), graph->traffic().begin(), graph->traffic().end());
    return price_frame(passes, profile);
}

std::string Display::explain() const {
    std::string text;
    if (!impl_->renderer) return text;
    for (const CompiledGraph* graph : impl_->renderer->graphs()) text += kachel::explain(graph->plan(), graph->graph());
    return text;
}

}  // namespace kachel
