#include "render/display_impl.h"

#include <shared_mutex>

#include "base/fail.h"
#include "base/retry.h"

namespace kachel {
namespace {

constexpr std::chrono::milliseconds kRetryAfterError{50};

/// Runs `record` in a frame, and ends the frame whatever it returns. A loss outranks whatever it has caused.
template <class Record>
Result<void> in_frame(Queue& queue, Record record) {
    KACHEL_TRY(queue.begin_frame());
    Result<void> recorded = record();
    Result<void> ended = queue.end_frame();
    return recorded || (!ended && ended.error().code == ErrorCode::ContextLost) ? ended : recorded;
}

}  // namespace

Display::Impl::Impl(std::shared_ptr<Pool> pool, std::unique_ptr<Output> output)
    : pool_(std::move(pool)), output_(std::move(output)), readback_(pool_->device().shared_from_this()) {
    const auto changed = [this] {
        output_changed_.signal();
        wake();
    };
    output_reports_ = output_->report_to({[this](Clock::time_point when) { presented(when); }, changed});
    if (const Result<Output::Images> images = output_->acquire()) controls_.size = images->size;
    pool_->add(*this);
}

Display::Impl::~Impl() {
    stop();
    pool_->remove(*this);
}

Display::Impl::Controls Display::Impl::controls() const {
    const std::lock_guard lock(controls_mutex_);
    return controls_;
}

ScopeMask Display::Impl::scopes_in(const SceneRef& scene) const {
    const Controls now = controls();
    if (const SceneRef shown = now.scene.lock(); shown && shown != scene) return ScopeMask::none();
    const Result<View> view = view_for(*scene, now.camera, {1, 1}, 0);
    return view ? view->scopes : ScopeMask::none();
}

DisplayStatistics Display::Impl::statistics() const {
    const Pacer::Counts counts = pacer_.counts();
    return {counts.presented, counts.missed, failed_frames_, programs_compiled_};
}

Renderer& Display::Impl::renderer_for(const SceneRef& scene, const Controls& controls) {
    if (renderer_scene_.lock() != scene) {
        renderer_.emplace(*pool_);
        renderer_scene_ = scene;
        has_picture_ = false;
    }
    renderer_->configure(controls.settings, controls.panel);
    if (const uint64_t generation = pool_->device().generation();
        std::exchange(generation_, generation) != generation) {
        renderer_->forget_gpu_contents();
    }
    return *renderer_;
}

Result<bool> Display::Impl::look(const SceneState& scene, const Controls& controls, Size size) {
    KACHEL_ASSIGN(const View view, view_for(scene, controls.camera, size, controls.panel.quarter_turns));
    return renderer_->look(scene, view, size);
}

Result<bool> Display::Impl::draw(const SceneRef& scene) {
    const std::lock_guard lock(drawing_);
    return draw_with_retries(scene);
}

Result<bool> Display::Impl::draw_with_retries(const SceneRef& scene) {
    const uint64_t generation = generation_;
    Result<bool> drew = retry_after_loss([&] { return draw_once(scene); });
    drew_ = drew && *drew;
    if (!drew) {
        ++failed_frames_;
        behind_ = true;
        watchdog_.frame_is_due();
        if (renderer_) renderer_->invalidate();
    }
    if (generation != generation_) pool_->wake_displays();  // Their pictures may have gone with the context.
    return drew;
}

Result<bool> Display::Impl::draw_once(const SceneRef& scene) {
    Controls controls;
    {
        const std::lock_guard lock(controls_mutex_);
        controls_.scene = scene;
        controls = controls_;
        controls_.repaint = false;
    }
    KACHEL_TRY(output_->expect_samples(controls.settings.motion_blur ? 1 : controls.settings.samples));
    KACHEL_ASSIGN(const Output::Images images, output_->acquire());
    if (images.size != controls.size) {
        const std::lock_guard lock(controls_mutex_);
        controls_.size = images.size;
    }
    controls.panel.quarter_turns = (controls.panel.quarter_turns + images.quarter_turns) % 4;
    Renderer& renderer = renderer_for(scene, controls);
    if (std::exchange(epoch_, images.epoch) != images.epoch) {
        pacer_.reset();
        renderer.invalidate();
    }
    if (controls.repaint || !output_->keeps_picture()) renderer.invalidate();
    pacer_.set_refresh_rate(images.refresh_hz);
    behind_ = false;
    if (images.size.empty()) {
        images.is_unplugged ? watchdog_.frame_is_due() : watchdog_.nothing_is_due();
        return false;
    }

    std::shared_lock scene_lock(scene->mutex);
    KACHEL_ASSIGN(const bool changed, look(*scene, controls, images.size));
    const uint64_t version = scene->version;
    scene_lock.unlock();
    if (!changed) return false;
    watchdog_.frame_is_due();
    behind_ = true;
    if (!images.color) return false;

    pacer_.started(Clock::now());
    if (Result<void> submitted = submit(scene, controls, images, version); !submitted) {
        pacer_.cancelled();
        renderer.abandon_frame();
        return submitted.error();
    }
    if (!output_reports_) presented(Clock::now());
    behind_ = renderer.is_unfinished();
    has_picture_ = true;
    return true;
}

Result<void> Display::Impl::submit(const SceneRef& scene, const Controls& controls, const Output::Images& images,
                                   uint64_t version_seen) {
    KACHEL_TRY(in_frame(output_->queue(), [&]() -> Result<void> {
        // Beginning the frame may have taken a while, or a recovery.
        const std::shared_lock scene_lock(scene->mutex);
        const uint64_t generation_seen = generation_;
        Renderer& renderer = renderer_for(scene, controls);
        if (scene->version != version_seen || generation_ != generation_seen) {
            KACHEL_ASSIGN(const bool still_differs, look(*scene, controls, images.size));
            if (!still_differs) {
                renderer.invalidate();
                KACHEL_TRY(look(*scene, controls, images.size));
            }
        }
        UploadPolicy policy = pool_->upload_policy();
        if (policy == UploadPolicy::OnDemand && output_->is_screen() && has_picture_) policy = UploadPolicy::Streamed;

        const size_t programs = pool_->pipelines().program_count();
        KACHEL_TRY(renderer.prepare(output_->queue(), *scene, pool_->resident(scene), images, policy));
        KACHEL_TRY(renderer.choose_area(*scene, *output_, images));
        programs_compiled_ += pool_->pipelines().program_count() - programs;
        renderer.draw(output_->queue(), *scene);
        output_->finish_frame(renderer.damage());
        return {};
    }));
    return output_->present();
}

void Display::Impl::presented(Clock::time_point when) {
    watchdog_.nothing_is_due();
    if (pacer_.presented(when)) watchdog_.frame_is_due();
}

Result<void> Display::Impl::prewarm(const SceneRef& scene) {
    const std::lock_guard lock(drawing_);
    return retry_after_loss([&]() -> Result<void> {
        KACHEL_ASSIGN(const Output::Images images, output_->acquire());
        if (!images.color) return fail(ErrorCode::SurfaceLost, "the display has no output to prewarm for at present");
        const Controls now = controls();
        return in_frame(output_->queue(), [&]() -> Result<void> {
            Renderer& renderer = renderer_for(scene, now);
            renderer.forget_gpu_contents();  // So that it prepares every pass.
            KACHEL_TRY(look(*scene, now, images.size));
            return renderer.prewarm(output_->queue(), *scene, pool_->resident(scene), images);
        });
    });
}

Result<void> Display::Impl::start(const SceneRef& scene) {
    stop();
    const Queue* earlier_queue = &output_->queue();
    KACHEL_TRY(output_->prepare_for_own_thread());
    output_->queue().leave_thread();
    // What one queue wrote, another need not see.
    if (renderer_ && &output_->queue() != earlier_queue) renderer_->forget_gpu_contents();
    scene->add_listener(wakeup_);
    thread_scene_ = scene;
    stopping_ = false;
    thread_ = std::thread(&Impl::run, this, thread_scene_);
    return {};
}

void Display::Impl::stop() {
    if (!thread_.joinable()) return;
    stopping_ = true;
    wake();
    thread_.join();
}

void Display::Impl::run(const std::weak_ptr<const SceneState>& weak_scene) {
    std::string last_error;
    while (!stopping_) {
        SceneRef scene = weak_scene.lock();
        const Result<bool> drew = scene ? draw(scene) : false;
        // An output that was only busy says when it is free.
        const bool comes_back = scene && behind_ && (!drew || *drew);
        scene.reset();
        if (!drew && drew.error().message != last_error) pool_->device().log()(LogLevel::Error, drew.error().message);
        last_error = drew ? "" : drew.error().message;

        std::optional<std::chrono::nanoseconds> timeout;
        if (comes_back) timeout = drew ? pacer_.period() / 4 : kRetryAfterError;
        wakeup_->wait(timeout);
    }
    const std::lock_guard lock(drawing_);
    output_->queue().leave_thread();
}

Result<void> Display::Impl::change_output(const std::function<Result<void>(Output&)>& change_it) {
    const std::lock_guard lock(drawing_);
    KACHEL_TRY(change_it(*output_));
    const Result<Output::Images> images = output_->acquire();
    if (images && images->epoch != epoch_ && !output_->is_screen()) has_picture_ = false;
    change([&](Controls& controls) {
        if (images) controls.size = images->size;
        controls.repaint |= output_->is_screen();
    });
    return {};
}

Result<void> Display::Impl::change_window(const std::function<Result<void>(Output&)>& change_it) {
    const SceneRef scene = has_thread() ? thread_scene_.lock() : nullptr;
    stop();
    Result<void> changed = change_output(change_it);
    if (scene) KACHEL_TRY(start(scene));
    return changed;
}

/// A picture that went with the context is drawn again first.
Result<void> Display::Impl::request(Readback& readback) {
    if (!output_->readable()) return invalid("only a headless display can be read back");
    if (!has_picture_) return invalid("the display has drawn no picture at this size");
    if (generation_ != pool_->device().generation()) {
        const SceneRef scene = renderer_scene_.lock();
        if (!scene)
            return fail(ErrorCode::Driver, "the picture was lost with the context, and its scene no longer exists");
        renderer_->rewind();
        KACHEL_TRY(draw_with_retries(scene));
    }
    return in_frame(output_->queue(), [&]() -> Result<void> {
        if (generation_ != pool_->device().generation())
            return fail(ErrorCode::ContextLost, "the picture was lost with the context");
        return readback.request(output_->queue(), {output_->readable()});
    });
}

Result<Readback::Pixels> Display::Impl::read_pixels() {
    const std::lock_guard lock(drawing_);
    return retry_after_loss([&]() -> Result<Readback::Pixels> {
        Readback readback(pool_->device().shared_from_this());
        KACHEL_TRY(request(readback));
        return readback.wait();
    });
}

Result<void> Display::Impl::request_pixels() {
    const std::lock_guard lock(drawing_);
    return retry_after_loss([&] { return request(readback_); });
}

Result<bool> Display::Impl::poll_pixels(Readback::Pixels& pixels) {
    const std::lock_guard lock(drawing_);
    Result<bool> arrived = readback_.poll(pixels);
    if (arrived || arrived.error().code != ErrorCode::ContextLost) return arrived;
    KACHEL_TRY(retry_after_loss([&] { return request(readback_); }));
    return false;
}

Rect Display::Impl::repainted() const {
    const std::lock_guard lock(drawing_);
    return drew_ ? renderer_->repainted() : Rect();
}

void Display::Impl::for_each_graph(bool only_if_new, const std::function<void(const CompiledGraph&)>& visit) const {
    const std::lock_guard lock(drawing_);
    if (!renderer_ || (only_if_new && !drew_)) return;
    for (const CompiledGraph* graph : renderer_->graphs()) visit(*graph);
}

}  // namespace kachel
