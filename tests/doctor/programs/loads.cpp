#include "offscreen.h"

using namespace patient;

namespace {

/// Blurs the scene into a second texture with a draw that `cover` makes, and with no clear.
void post_process(Kit& kit, const std::function<void()>& cover) {
    const Offscreen frame;
    const GLuint post = texture(GL_RGBA8, kWidth, kHeight, "post");
    const GLuint target = framebuffer({{GL_COLOR_ATTACHMENT0, post}});
    kit.run([&](int) {
        frame.render();
        glBindFramebuffer(GL_FRAMEBUFFER, target);
        glBindTexture(GL_TEXTURE_2D, frame.color);
        cover();
        frame.show(post);
    });
}

}  // namespace

PATIENT(fullscreen_with_no_clear) {
    const GLuint blur = program(kFullscreenVertex, kBlurFragment);
    post_process(kit, [&] {
        if (kit.twin) glClear(GL_COLOR_BUFFER_BIT);
        draw_with(blur);
    });
}

/// The twin's quad leaves a border, which keeps what it had.
PATIENT(quad_with_no_clear) {
    const GLuint blur = program(R"(
        layout(location = 0) in vec2 position;
        out vec2 uv;
        void main() { uv = position * 0.5 + 0.5; gl_Position = vec4(position, 0.0, 1.0); })",
                                kBlurFragment);
    const float edge = kit.twin ? 0.9F : 1;
    give_points(0, {-1, -1, edge, -1, -1, 1, edge, 1});
    post_process(kit, [&] {
        glUseProgram(blur);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    });
}

/// The twin's is small, and only its other attribute spans clip space.
PATIENT(sprite_with_no_clear) {
    const GLuint blur = program(kPointsVertex, kBlurFragment);
    give_points(kit.twin ? 1 : 0, {-1, -1, 3, -1, -1, 3});
    give_points(kit.twin ? 0 : 1, {0, 0, 1, 0, 0, 1});
    post_process(kit, [&] { draw_with(blur); });
}

/// The twin adds to the frames before it.
PATIENT(accumulation) {
    const GLuint blur = program(kFullscreenVertex, kBlurFragment);
    glBlendFunc(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
    post_process(kit, [&] {
        if (kit.twin) glEnable(GL_BLEND);
        draw_with(blur);
        glDisable(GL_BLEND);
    });
}

PATIENT(invalidate_for_a_clear) {
    const GLuint blur = program(kFullscreenVertex, kBlurFragment);
    post_process(kit, [&] {
        invalidate({GL_COLOR_ATTACHMENT0});
        draw_with(blur);
    });
}

/// Redraws a corner, over depth that it has no use for. The twin's corner is nearly all of the target.
PATIENT(corner_redrawn) {
    const Offscreen frame;
    const GLuint reset = program(kFullscreenVertex, kColorFragment);
    frame.render();
    glScissor(0, 0, kit.twin ? kWidth - 16 : 32, kHeight);
    glDepthFunc(GL_ALWAYS);
    kit.run([&](int) {
        glBindFramebuffer(GL_FRAMEBUFFER, frame.scene);
        glEnable(GL_SCISSOR_TEST);
        glEnable(GL_DEPTH_TEST);
        draw_with(reset);
        glDisable(GL_DEPTH_TEST);
        glDisable(GL_SCISSOR_TEST);
        Offscreen::drop_depth();
        frame.show();
    });
}

PATIENT(clear_half) {
    const Offscreen frame;
    kit.run([&](int) {
        glBindFramebuffer(GL_FRAMEBUFFER, frame.scene);
        kit.twin ? Offscreen::clear() : glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        frame.draw();
        frame.show();
    });
}

PATIENT(clear_scissored) {
    const Offscreen frame;
    kit.run([&](int) {
        glEnable(GL_SCISSOR_TEST);
        glScissor(0, 0, kit.twin ? kWidth : kWidth / 4, kHeight);
        frame.render();
        glDisable(GL_SCISSOR_TEST);
        frame.show();
    });
}

PATIENT(clear_masked) {
    const Offscreen frame;
    kit.run([&](int) {
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, kit.twin);
        frame.render();
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        frame.show();
    });
}

PATIENT(attached_and_unused) {
    const Offscreen frame;
    const GLuint extra = texture(GL_RGBA8, kWidth, kHeight, "extra");
    const GLuint both = framebuffer({{GL_COLOR_ATTACHMENT0, frame.color}, {GL_COLOR_ATTACHMENT1, extra}});
    Offscreen::clear();
    const GLenum first = GL_COLOR_ATTACHMENT0;
    glDrawBuffers(1, &first);
    if (kit.twin) glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D, 0, 0);
    kit.run([&](int) {
        glBindFramebuffer(GL_FRAMEBUFFER, both);
        Offscreen::clear();
        frame.draw();
        frame.show();
    });
}
