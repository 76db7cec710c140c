#include "kit.h"

using namespace patient;

/// For the tests of the command line, which need a known number of bytes: its depth is stored for nothing.
PATIENT(kept_depth) {
    const GLuint color = texture(GL_RGBA8);
    const GLuint scene = framebuffer(
        {{GL_COLOR_ATTACHMENT0, color}, {GL_DEPTH_ATTACHMENT, renderbuffer(GL_DEPTH_COMPONENT24), true}}, "scene");
    const GLuint triangle = program(kTriangleVertex, kColorFragment);
    const GLuint blur = program(kFullscreenVertex, kBlurFragment);
    kit.run([&](int) {
        glBindFramebuffer(GL_FRAMEBUFFER, scene);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glEnable(GL_DEPTH_TEST);
        draw_with(triangle);
        if (kit.twin) invalidate({GL_DEPTH_ATTACHMENT});

        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        glDisable(GL_DEPTH_TEST);
        draw_with(blur);
        invalidate({GL_DEPTH, GL_STENCIL});
    });
}
