// Programs that look at what an invalidate left, and at the state around it.
#include <array>
#include <cstdio>
#include <numeric>
#include <vector>

#include "kit.h"

using namespace patient;

namespace {

constexpr int kSide = 16;
using Pixels = std::vector<std::array<GLuint, 4>>;

/// Each pixel is read on its own, so that it has an element to itself whatever its size.
Pixels read(GLenum format = GL_RGBA, GLenum type = GL_UNSIGNED_BYTE) {
    Pixels pixels(kSide * kSide);
    for (int at = 0; at < kSide * kSide; ++at) glReadPixels(at % kSide, at / kSide, 1, 1, format, type, &pixels[at]);
    return pixels;
}

/// Prints how many of the pixels that `look` returns `change` alters.
void count_changes(const char* name, const std::function<Pixels()>& look, const std::function<void()>& change) {
    const Pixels before = look();
    change();
    const Pixels after = look();
    require(glGetError() == GL_NO_ERROR, name);
    const int count =
        std::inner_product(before.begin(), before.end(), after.begin(), 0, std::plus(), std::not_equal_to());
    std::printf("count %s %d\n", name, count);
}

void count_changes(const char* name, const std::function<void()>& change) {
    count_changes(
        name, [] { return read(); }, change);
}

Pixels read_depth() {
    return read(GL_DEPTH_COMPONENT, GL_UNSIGNED_INT);
}

Pixels read_stencil() {
    return read(GL_STENCIL_INDEX, GL_UNSIGNED_BYTE);
}

void clear_to_grey() {
    glClearColor(0.5, 0.5, 0.5, 0.5);
    glClearDepthf(0.5);
    glClearStencil(7);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

GLuint grey_framebuffer(GLenum format = GL_RGBA8, int samples = 0) {
    const GLuint name =
        framebuffer({{GL_COLOR_ATTACHMENT0, renderbuffer(format, kSide, kSide, samples), true},
                     {GL_DEPTH_STENCIL_ATTACHMENT, renderbuffer(GL_DEPTH24_STENCIL8, kSide, kSide, samples), true}});
    clear_to_grey();
    return name;
}

void invalidate_color() {
    invalidate({GL_COLOR_ATTACHMENT0});
}

void try_formats() {
    grey_framebuffer(GL_SRGB8_ALPHA8);
    count_changes("srgb", invalidate_color);
    grey_framebuffer(GL_RGBA16F);
    count_changes(
        "float", [] { return read(GL_RGBA, GL_FLOAT); }, invalidate_color);
    const std::array<GLint, 4> seven{7, 7, 7, 7};
    grey_framebuffer(GL_RG16I);
    glClearBufferiv(GL_COLOR, 0, seven.data());
    count_changes(
        "signed", [] { return read(GL_RGBA_INTEGER, GL_INT); }, invalidate_color);
    grey_framebuffer(GL_R8UI);
    glClearBufferuiv(GL_COLOR, 0, reinterpret_cast<const GLuint*>(seven.data()));
    count_changes(
        "unsigned", [] { return read(GL_RGBA_INTEGER, GL_UNSIGNED_INT); }, invalidate_color);

    const GLuint resolved = grey_framebuffer();
    const GLuint multisampled = grey_framebuffer(GL_RGBA8, 4);
    const auto resolve = [=] {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved);
        glBlitFramebuffer(0, 0, kSide, kSide, 0, 0, kSide, kSide, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        glBindFramebuffer(GL_FRAMEBUFFER, resolved);
        Pixels pixels = read();
        glBindFramebuffer(GL_FRAMEBUFFER, multisampled);
        return pixels;
    };
    count_changes("multisampled", resolve, invalidate_color);
}

void try_halves() {
    grey_framebuffer();
    count_changes("stencil-beside-depth", read_stencil, [] { invalidate({GL_DEPTH_ATTACHMENT}); });
    grey_framebuffer();
    count_changes("depth-beside-stencil", read_depth, [] { invalidate({GL_STENCIL_ATTACHMENT}); });
    grey_framebuffer();
    count_changes("color-beside-both", [] { invalidate({GL_DEPTH_STENCIL_ATTACHMENT}); });
    grey_framebuffer();
    count_changes("depth", read_depth, [] { invalidate({GL_DEPTH_ATTACHMENT}); });
    grey_framebuffer();
    count_changes("stencil", read_stencil, [] { invalidate({GL_DEPTH_STENCIL_ATTACHMENT}); });
}

void try_targets() {
    const GLenum color = GL_COLOR_ATTACHMENT0;
    grey_framebuffer();
    count_changes("rectangle", [=] { glInvalidateSubFramebuffer(GL_FRAMEBUFFER, 1, &color, 2, 3, 4, 5); });
    grey_framebuffer();
    count_changes("refused", [] {
        invalidate({GL_COLOR_ATTACHMENT0, GL_DEPTH});
        require(glGetError() == GL_INVALID_ENUM, "the error is lost");
    });

    const GLuint source = grey_framebuffer();
    const GLuint destination = grey_framebuffer();
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source);
    count_changes("read-framebuffer", [=] { glInvalidateFramebuffer(GL_READ_FRAMEBUFFER, 1, &color); });
    glBindFramebuffer(GL_READ_FRAMEBUFFER, destination);
    count_changes("beside-read-framebuffer", [=] {
        glBindFramebuffer(GL_READ_FRAMEBUFFER, source);
        glInvalidateFramebuffer(GL_READ_FRAMEBUFFER, 1, &color);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, destination);
    });

    for (const GLenum looked_at : {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1}) {
        framebuffer({{GL_COLOR_ATTACHMENT0, texture(GL_RGBA8, kSide, kSide)},
                     {GL_COLOR_ATTACHMENT1, texture(GL_RGBA8, kSide, kSide)}});
        clear_to_grey();
        glDrawBuffers(1, &color);
        glReadBuffer(looked_at);
        count_changes(looked_at == color ? "beside-undrawn" : "undrawn", [] { invalidate({GL_COLOR_ATTACHMENT1}); });
    }

    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    clear_to_grey();
    count_changes("window-depth", read_depth, [] { invalidate({GL_DEPTH, GL_STENCIL}); });
    count_changes("window", [] { invalidate({GL_COLOR}); });
}

/// All that could stop a clear.
void set_hostile_state() {
    glEnable(GL_SCISSOR_TEST);
    glScissor(1, 2, 3, 4);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glDepthMask(GL_FALSE);
    glStencilMaskSeparate(GL_FRONT, 0);
    glStencilMaskSeparate(GL_BACK, 0x10);
}

std::vector<GLfloat> state_of(std::initializer_list<GLenum> names) {
    std::vector<GLfloat> state(4 * names.size());
    for (size_t at = 0; at < names.size(); ++at) glGetFloatv(names.begin()[at], &state[4 * at]);
    return state;
}

std::vector<GLfloat> es2_state() {
    return state_of({GL_SCISSOR_TEST, GL_SCISSOR_BOX, GL_COLOR_WRITEMASK, GL_DEPTH_WRITEMASK, GL_STENCIL_WRITEMASK,
                     GL_STENCIL_BACK_WRITEMASK, GL_COLOR_CLEAR_VALUE, GL_DEPTH_CLEAR_VALUE, GL_STENCIL_CLEAR_VALUE,
                     GL_FRAMEBUFFER_BINDING, GL_RENDERBUFFER_BINDING, GL_TEXTURE_BINDING_2D, GL_DRAW_BUFFER0,
                     GL_DRAW_BUFFER1, GL_PACK_ALIGNMENT, GL_DEBUG_OUTPUT});
}

std::vector<GLfloat> es3_state() {
    std::vector<GLfloat> state =
        state_of({GL_RASTERIZER_DISCARD, GL_READ_FRAMEBUFFER_BINDING, GL_READ_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING,
                  GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS, GL_TEXTURE_BINDING_2D_ARRAY,
                  GL_TRANSFORM_FEEDBACK_ACTIVE});
    std::array<GLint, 4> second_mask{};
    glGetIntegeri_v(GL_COLOR_WRITEMASK, 1, second_mask.data());
    state.insert(state.end(), second_mask.begin(), second_mask.end());
    for (const GLfloat value : es2_state()) state.push_back(value);
    return state;
}

void GL_APIENTRY count_message(GLenum, GLenum, GLuint, GLenum, GLsizei, const GLchar*, const void* count) {
    ++*static_cast<int*>(const_cast<void*>(count));
}

}  // namespace

PATIENT(invalidated_contents) {
    try_formats();
    try_halves();
    try_targets();
    grey_framebuffer();
    set_hostile_state();
    glEnable(GL_RASTERIZER_DISCARD);
    count_changes("masked", invalidate_color);
    count_changes("masked-depth", read_depth, [] { invalidate({GL_DEPTH_ATTACHMENT}); });
    count_changes("masked-stencil", read_stencil, [] { invalidate({GL_STENCIL_ATTACHMENT}); });
}

PATIENT(discarded_contents) {
    std::printf("count version %c\n", glGetString(GL_VERSION)[sizeof "OpenGL ES"]);
    const auto discard = [](GLenum attachment) {
        const std::vector<GLfloat> state = es2_state();
        extension<PFNGLDISCARDFRAMEBUFFEREXTPROC>("glDiscardFramebufferEXT")(GL_FRAMEBUFFER, 1, &attachment);
        require(es2_state() == state, "the state changed");
    };
    clear_to_grey();
    set_hostile_state();
    count_changes("color-beside-depth", [&] { discard(GL_DEPTH_EXT); });
    count_changes("window", [&] { discard(GL_COLOR_EXT); });
}

/// Fails if an invalidate, or the thumbnail before it, shows in any way but in the attachments.
PATIENT(state_around_invalidate) {
    GLuint layers = 0;
    glGenTextures(1, &layers);
    glBindTexture(GL_TEXTURE_2D_ARRAY, layers);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_RGBA8, kSide, kSide, 2);
    glBindTexture(GL_TEXTURE_2D_ARRAY, 0);
    const GLuint multisampled = grey_framebuffer(GL_RGBA8, 4);
    const GLuint layered = grey_framebuffer();
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, layers, 0, 1);
    const GLenum second_only[] = {GL_NONE, GL_COLOR_ATTACHMENT1};
    glDrawBuffers(2, second_only);
    texture(GL_R8);

    const GLuint shader = program(kFullscreenVertex, kColorFragment);
    const char* varying = "uv";
    glTransformFeedbackVaryings(shader, 1, &varying, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(shader);
    glUseProgram(shader);
    std::array<GLuint, 2> buffers{};
    glGenBuffers(2, buffers.data());
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffers[0]);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, 1024, nullptr, GL_STREAM_READ);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffers[1]);
    for (const GLenum name : {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS}) {
        glPixelStorei(name, 2);
    }
    int messages = 0;
    glDebugMessageCallback(count_message, &messages);
    glEnable(GL_DEBUG_OUTPUT);
    set_hostile_state();
    glColorMaski(0, GL_TRUE, GL_FALSE, GL_FALSE, GL_FALSE);
    glEnable(GL_RASTERIZER_DISCARD);
    std::array<GLuint, 2> queries{};
    glGenQueries(2, queries.data());

    for (const GLuint target : {multisampled, layered}) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
        glBeginQuery(GL_ANY_SAMPLES_PASSED, queries[0]);
        glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, queries[1]);
        glBeginTransformFeedback(GL_TRIANGLES);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        const std::vector<GLfloat> state = es3_state();
        glLineWidth(-1);
        messages = 0;
        const GLenum all[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_DEPTH_STENCIL_ATTACHMENT};
        glInvalidateFramebuffer(GL_DRAW_FRAMEBUFFER, 3, all);
        require(glGetError() == GL_INVALID_VALUE && glGetError() == GL_NO_ERROR, "the errors changed");
        require(messages == 0, "there were debug messages");
        require(es3_state() == state, "the state changed");
        glEndTransformFeedback();
        glEndQuery(GL_ANY_SAMPLES_PASSED);
        glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
        std::array<GLuint, 2> results{};
        for (const int at : {0, 1}) glGetQueryObjectuiv(queries[at], GL_QUERY_RESULT, &results[at]);
        require(results == std::array<GLuint, 2>{0, 1}, "a query counted more");
        glBindFramebuffer(GL_READ_FRAMEBUFFER, target);
        require(state_of({GL_READ_BUFFER})[0] == GL_COLOR_ATTACHMENT0, "the read buffer changed");
    }
    glDebugMessageCallback(nullptr, nullptr);
}
