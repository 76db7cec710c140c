// One small pattern of passes each. A is RGBA8 with D24S8, and B is RGBA8 of half the size.

#include <vector>

#include "kit.h"

namespace patient {
namespace {

constexpr GLbitfield kAll = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;

struct Stage {
    void draw(GLuint input = 0) const {
        glBindTexture(GL_TEXTURE_2D, input);
        draw_with(input != 0 ? copy : flat);
    }
    void clear_and_draw() const {
        glClear(kAll);
        draw();
    }
    void blit_to_output() const {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, output);
        glBlitFramebuffer(0, 0, kWidth, kHeight, 0, 0, kWidth, kHeight, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }

    GLuint flat = program(kTriangleVertex, kColorFragment);
    GLuint copy = program(kTriangleVertex, kCopyFragment);
    GLuint color_a = texture(GL_RGBA8);
    GLuint color_b = texture(GL_RGBA8, kWidth / 2, kHeight / 2);
    GLuint a =
        framebuffer({{GL_COLOR_ATTACHMENT0, color_a}, {GL_DEPTH_STENCIL_ATTACHMENT, texture(GL_DEPTH24_STENCIL8)}});
    GLuint b = framebuffer({{GL_COLOR_ATTACHMENT0, color_b}});
    GLuint output = framebuffer({{GL_COLOR_ATTACHMENT0, texture(GL_RGBA8)}});
    GLuint multisampled =
        framebuffer({{GL_COLOR_ATTACHMENT0, renderbuffer(GL_RGBA8, kWidth, kHeight, 4), true},
                     {GL_DEPTH_STENCIL_ATTACHMENT, renderbuffer(GL_DEPTH24_STENCIL8, kWidth, kHeight, 4), true}});
};

void bind(GLuint name) {
    glBindFramebuffer(GL_FRAMEBUFFER, name);
}

/// Each frame starts with A bound.
void play(const Kit& kit, void (*frame)(const Stage&)) {
    const Stage stage;
    glEnable(GL_DEPTH_TEST);
    kit.run([&](int) {
        bind(stage.a);
        frame(stage);
    });
}

void clear_under_scissor(int width) {
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, width, kHeight);
    glClear(kAll);
    glDisable(GL_SCISSOR_TEST);
}

}  // namespace

#define SCENARIO(name)                      \
    static void name##_frame(const Stage&); \
    PATIENT(name) {                         \
        play(kit, name##_frame);            \
    }                                       \
    static void name##_frame(const Stage& stage)

SCENARIO(no_clear) {
    stage.draw();
}

SCENARIO(clear) {
    stage.clear_and_draw();
}

SCENARIO(invalidate_after) {
    stage.clear_and_draw();
    invalidate({GL_DEPTH_STENCIL_ATTACHMENT});
}

SCENARIO(invalidate_depth_only) {
    stage.clear_and_draw();
    invalidate({GL_DEPTH_ATTACHMENT});
}

SCENARIO(invalidate_before) {
    invalidate({GL_COLOR_ATTACHMENT0, GL_DEPTH_STENCIL_ATTACHMENT});
    stage.draw();
}

SCENARIO(clear_depth_only) {
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    stage.draw();
}

SCENARIO(scissor) {
    clear_under_scissor(kWidth / 2);
    stage.draw();
}

SCENARIO(full_scissor) {
    clear_under_scissor(kWidth);
    stage.draw();
}

SCENARIO(color_mask) {
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_FALSE);
    glClear(kAll);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    stage.draw();
}

SCENARIO(there_and_back) {
    stage.clear_and_draw();
    bind(stage.b);
    stage.clear_and_draw();
    bind(stage.a);
    stage.draw();
}

SCENARIO(there_and_back_dependent) {
    stage.clear_and_draw();
    bind(stage.b);
    glClear(kAll);
    stage.draw(stage.color_a);
    bind(stage.a);
    stage.draw(stage.color_b);
}

SCENARIO(flush) {
    stage.clear_and_draw();
    glFlush();
    stage.draw();
}

SCENARIO(resolve_by_blit) {
    bind(stage.multisampled);
    stage.clear_and_draw();
    stage.blit_to_output();
}

SCENARIO(resolve_and_invalidate) {
    bind(stage.multisampled);
    stage.clear_and_draw();
    invalidate({GL_DEPTH_STENCIL_ATTACHMENT});
    stage.blit_to_output();
    bind(stage.multisampled);
    invalidate({GL_COLOR_ATTACHMENT0});
}

SCENARIO(temporary_texture) {
    stage.clear_and_draw();
    const GLuint glyph = texture(GL_R8, 8, 8);
    stage.draw(glyph);
    glDeleteTextures(1, &glyph);
    stage.draw();
}

SCENARIO(temporary_target) {
    const GLuint color = texture(GL_RGBA8, 32, 32);
    const GLuint target = framebuffer({{GL_COLOR_ATTACHMENT0, color}});
    stage.clear_and_draw();
    glDeleteFramebuffers(1, &target);
    bind(stage.a);
    glClear(kAll);
    stage.draw(color);
    glDeleteTextures(1, &color);
}

SCENARIO(many_draws) {
    stage.clear_and_draw();
    for (int draw = 0; draw < 10'001; ++draw) glDrawArrays(GL_TRIANGLES, 0, 3);
}

SCENARIO(occlusion_query) {
    GLuint query = 0, result = 0;
    glGenQueries(1, &query);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
    stage.clear_and_draw();
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &result);
    glDeleteQueries(1, &query);
    stage.draw();
}

SCENARIO(awaited_fence) {
    stage.clear_and_draw();
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, GL_TIMEOUT_IGNORED);
    glDeleteSync(fence);
    stage.draw();
}

SCENARIO(vertex_update) {
    static const float kVertices[12] = {};
    static const GLuint from_buffer = [] {
        GLuint buffer = 0;
        glGenBuffers(1, &buffer);
        glBindBuffer(GL_ARRAY_BUFFER, buffer);
        glBufferData(GL_ARRAY_BUFFER, sizeof kVertices, kVertices, GL_DYNAMIC_DRAW);
        glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, nullptr);
        glEnableVertexAttribArray(0);
        return program("layout(location = 0) in vec4 p; out vec2 uv; void main() { uv = p.xy; gl_Position = p; }",
                       kColorFragment);
    }();
    glClear(kAll);
    draw_with(from_buffer);
    glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof(float), kVertices);
    stage.draw();
}

SCENARIO(texture_update) {
    const GLuint texel = 0;
    glClear(kAll);
    stage.draw(stage.color_b);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &texel);
    stage.draw(stage.color_b);
}

SCENARIO(copy_after_flush) {
    stage.clear_and_draw();
    glFlush();
    stage.blit_to_output();
}

SCENARIO(pick) {
    GLuint pixel = 0;
    stage.clear_and_draw();
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &pixel);
}

SCENARIO(resolve_after_flush) {
    bind(stage.multisampled);
    stage.clear_and_draw();
    glFlush();
    stage.blit_to_output();
}

// More than a driver may keep open, each visited twice.
SCENARIO(many_targets) {
    static const std::vector<GLuint> targets = [] {
        std::vector<GLuint> names(40);
        for (GLuint& name : names) name = framebuffer({{GL_COLOR_ATTACHMENT0, texture(GL_RGBA8, 32, 32)}});
        return names;
    }();
    for (const GLuint target : targets) {
        bind(target);
        stage.clear_and_draw();
    }
    for (const GLuint target : targets) {
        bind(target);
        stage.draw();
    }
}

SCENARIO(compute) {
    static const GLuint shader = [] {
        const char* source = "#version 310 es\nlayout(local_size_x = 1) in; void main() {}";
        return glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source);
    }();
    stage.clear_and_draw();
    glUseProgram(shader);
    glDispatchCompute(1, 1, 1);
    stage.draw();
}

}  // namespace patient
