#include "offscreen.h"

using namespace patient;

namespace {

/// A second texture, which the scene's last draw samples.
struct Detour {
    explicit Detour(const Offscreen& offscreen) : frame(offscreen) {}

    void draw(GLuint input = 0) const {
        glBindFramebuffer(GL_FRAMEBUFFER, target);
        glClear(GL_COLOR_BUFFER_BIT);
        glBindTexture(GL_TEXTURE_2D, input);
        draw_with(input ? frame.blur : frame.triangle);
    }
    void finish_scene() const {
        glBindFramebuffer(GL_FRAMEBUFFER, frame.scene);
        glBindTexture(GL_TEXTURE_2D, color);
        glEnable(GL_DEPTH_TEST);
        draw_with(textured);
        glDisable(GL_DEPTH_TEST);
        Offscreen::drop_depth();
        frame.show();
    }

    const Offscreen& frame;
    GLuint color = texture(GL_RGBA8);
    GLuint target = framebuffer({{GL_COLOR_ATTACHMENT0, color}});
    GLuint textured = program(kTriangleVertex, kBlurFragment);
};

}  // namespace

PATIENT(return_to_a_framebuffer) {
    const Offscreen frame;
    const Detour detour(frame);
    kit.run([&](int) {
        if (kit.twin) detour.draw();
        frame.begin();
        frame.draw();
        if (!kit.twin) detour.draw();
        detour.finish_scene();
    });
}

/// Nothing is ever sampled: Mesa keeps a texture bound past its last use, which would order the passes.
PATIENT(return_with_no_dependency) {
    const Offscreen frame;
    const Detour detour(frame);
    kit.run([&](int) {
        frame.begin();
        frame.draw();
        detour.draw();
        glBindFramebuffer(GL_FRAMEBUFFER, frame.scene);
        frame.draw();
        Offscreen::drop_depth();
    });
}

/// As for refraction: the detour needs the first half of the scene.
PATIENT(needed_return) {
    const Offscreen frame;
    const Detour detour(frame);
    kit.run([&](int) {
        frame.begin();
        frame.draw();
        detour.draw(frame.color);
        detour.finish_scene();
    });
}

/// As for a light buffer: the detour is tested against the scene's depth.
PATIENT(return_after_lending_depth) {
    const Offscreen frame;
    const Detour detour(frame);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, frame.depth);
    kit.run([&](int) {
        frame.begin();
        frame.draw();
        glEnable(GL_DEPTH_TEST);
        detour.draw();
        detour.finish_scene();
    });
}

PATIENT(clear_early) {
    const Offscreen frame;
    const Detour detour(frame);
    kit.run([&](int) {
        if (!kit.twin) frame.begin();
        detour.draw();
        if (kit.twin) frame.begin();
        detour.finish_scene();
    });
}

PATIENT(flush_in_mid_pass) {
    const Offscreen frame;
    kit.run([&](int) {
        frame.begin();
        frame.draw();
        if (!kit.twin) glFlush();
        frame.draw();
        Offscreen::drop_depth();
        if (kit.twin) glFlush();
        frame.show();
    });
}

namespace {

void clear_again(Kit& kit, bool draws_first, GLbitfield mask) {
    const Offscreen frame;
    kit.run([&](int) {
        frame.begin();
        if (draws_first) frame.draw();
        if (!kit.twin) glClear(mask);
        frame.draw();
        Offscreen::drop_depth();
        frame.show();
    });
}

}  // namespace

PATIENT(clear_color_after_a_draw) {
    clear_again(kit, true, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}
PATIENT(clear_depth_after_a_draw) {
    clear_again(kit, true, GL_DEPTH_BUFFER_BIT);
}
PATIENT(clear_twice) {
    clear_again(kit, false, GL_COLOR_BUFFER_BIT);
}
