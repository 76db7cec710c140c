#include "gpu/gles/context.h"

#include <algorithm>

#include "base/fail.h"

namespace kachel::gles {
namespace {

// KHR_debug guarantees labels shorter than 256 bytes.
constexpr size_t kMaxLabel = 255;

void GL_APIENTRY forward_message(GLenum /*source*/, GLenum type, GLuint /*id*/, GLenum severity, GLsizei /*length*/,
                                 const GLchar* message, const void* log) {
    if (type == GL_DEBUG_TYPE_PUSH_GROUP || type == GL_DEBUG_TYPE_POP_GROUP) return;
    const LogLevel level = type == GL_DEBUG_TYPE_ERROR                  ? LogLevel::Error
                           : severity == GL_DEBUG_SEVERITY_NOTIFICATION ? LogLevel::Debug
                                                                        : LogLevel::Warning;
    (*static_cast<const Log*>(log))(level, message);
}

}  // namespace

Result<std::unique_ptr<Context>> Context::create(const DeviceOptions& options) {
    KACHEL_ASSIGN(const auto egl, EglLibrary::load(options.egl_library));
    KACHEL_ASSIGN(const auto display, EglDisplay::open_headless(egl));
    auto context = std::make_unique<Context>(egl, options);
    KACHEL_ASSIGN(context->owned_, EglContext::create(display, options.debug));
    context->handle_ = context->owned_->handle();
    KACHEL_TRY(context->start(options));
    context->driver_.capabilities.platform = display->platform();
    return context;
}

Result<std::unique_ptr<Context>> Context::adopt_current(const DeviceOptions& options) {
    KACHEL_ASSIGN(const auto egl, EglLibrary::load(options.egl_library));
    auto context = std::make_unique<Context>(egl, options);
    context->handle_ = egl->GetCurrentContext();
    if (context->handle_ == EGL_NO_CONTEXT)
        return fail(ErrorCode::NoDriver, "no EGL context is current on this thread");
    KACHEL_TRY(context->start(options));
    context->driver_.capabilities.platform = "the application's context";
    return context;
}

Context::Context(std::shared_ptr<const EglLibrary> egl, const DeviceOptions& options)
    : egl_(std::move(egl)), log_(options.log), state_(gl_, options.optimizations.has(Optimization::StateCache)) {}

Context::~Context() {
    if (vertex_array_ == 0 || !enter()) return;
    if (reports_messages_) gl_.DebugMessageCallbackKHR(nullptr, nullptr);
    gl_.DeleteVertexArrays(1, &vertex_array_);
    leave();
}

Result<void> Context::start(const DeviceOptions& options) {
    KACHEL_TRY(gl_.load(*egl_));
    return inside([&]() -> Result<void> {
        KACHEL_ASSIGN(driver_, Driver::inspect(gl_, options.optimizations));
        reports_messages_ = options.debug && driver_.debug_output;
        if (reports_messages_) {
            gl_.Enable(GL_DEBUG_OUTPUT);
            gl_.Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
            gl_.DebugMessageCallbackKHR(forward_message, &log_);
        }
        gl_.GenVertexArrays(1, &vertex_array_);
        establish_baseline();
        return gl_.check("starting");
    });
}

Result<void> Context::enter() {
    if (depth_ == 0) {
        displaced_ = {};
        if (egl_->GetCurrentContext() != handle_) {
            if (!owned_) return fail(ErrorCode::Driver, "the context that this device adopted is not current");
            displaced_ = EglBinding::current(*egl_);
            KACHEL_TRY(owned_->make_current());
        }
        if (!owned_) {
            gl_.GetError();  // An error that the host left is not ours to report.
            host_.read_framebuffer = gl_.integer(GL_READ_FRAMEBUFFER_BINDING);
            host_.draw_framebuffer = gl_.integer(GL_DRAW_FRAMEBUFFER_BINDING);
            gl_.GetIntegerv(GL_VIEWPORT, host_.viewport);
            if (vertex_array_ != 0) establish_baseline();
        }
    }
    ++depth_;
    return {};
}

void Context::leave() {
    if (--depth_ > 0) return;
    if (!owned_ && vertex_array_ != 0) hand_back_to_host();
    // With nothing to put back, the context stays current: switching costs a flush.
    if (displaced_.context == EGL_NO_CONTEXT) return;
    if (const Result<void> restored = displaced_.restore(*egl_); !restored)
        log_(LogLevel::Error, restored.error().message);
}

/// The state that the back end relies on and never changes.
void Context::establish_baseline() {
    state_.forget_all();
    gl_.BindVertexArray(vertex_array_);
    for (const GLenum off : {GL_DITHER, GL_RASTERIZER_DISCARD, GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_COVERAGE,
                             GL_PRIMITIVE_RESTART_FIXED_INDEX}) {
        gl_.Disable(off);
    }
    for (const GLenum zero : {GL_UNPACK_ROW_LENGTH, GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS,
                              GL_UNPACK_SKIP_IMAGES, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS}) {
        gl_.PixelStorei(zero, 0);
    }
    gl_.PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    gl_.PixelStorei(GL_PACK_ALIGNMENT, 4);
    gl_.BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    gl_.BlendEquation(GL_FUNC_ADD);
    gl_.DepthRangef(0, 1);
}

void Context::hand_back_to_host() {
    using Switch = StateCache::Switch;
    for (const Switch off : {Switch::Blend, Switch::CullFace, Switch::DepthTest, Switch::PolygonOffset,
                             Switch::ScissorTest, Switch::StencilTest}) {
        state_.enable(off, false);
    }
    state_.color_mask(true);
    state_.depth_mask(true);
    state_.stencil_mask(~0U);
    state_.depth_function(GL_LESS);
    state_.cull_face(GL_BACK);
    state_.front_face(GL_CCW);
    state_.use_program(0);
    for (const BufferUsage usage : {BufferUsage::Vertex, BufferUsage::Uniform, BufferUsage::Readback})
        state_.bind_buffer(usage, 0);
    for (int unit = 0; unit < kTextureUnits; ++unit) state_.bind_sampler(unit, 0);
    state_.bind_framebuffers(host_.read_framebuffer, host_.draw_framebuffer);
    state_.viewport({host_.viewport[0], host_.viewport[1], host_.viewport[2], host_.viewport[3]});
    gl_.ActiveTexture(GL_TEXTURE0);
    gl_.BindVertexArray(0);
    gl_.PixelStorei(GL_UNPACK_ALIGNMENT, 4);
}

void Context::label(GLenum kind, GLuint name, const std::string& text) const {
    if (driver_.debug_output && !text.empty())
        gl_.ObjectLabelKHR(kind, name, GLsizei(std::min(text.size(), kMaxLabel)), text.data());
}

}  // namespace kachel::gles
