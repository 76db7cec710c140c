#pragma once

#include "kit.h"

namespace patient {

/// A frame with no mistake in it, for patients to spoil: a scene is drawn to a texture, and blurred into the window.
struct Offscreen {
    explicit Offscreen(GLenum color_format = GL_RGBA8, int width = kWidth, int height = kHeight)
        : color(texture(color_format, width, height, "scene color")),
          depth(renderbuffer(GL_DEPTH24_STENCIL8, width, height)),
          scene(framebuffer({{GL_COLOR_ATTACHMENT0, color}, {GL_DEPTH_STENCIL_ATTACHMENT, depth, true}}, "scene")) {
        glObjectLabel(GL_RENDERBUFFER, depth, -1, "scene depth");
    }

    static void clear() { glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT); }
    static void drop_depth() { invalidate({GL_DEPTH_STENCIL_ATTACHMENT}); }

    void begin() const {
        glBindFramebuffer(GL_FRAMEBUFFER, scene);
        clear();
    }
    void draw() const {
        glEnable(GL_DEPTH_TEST);
        draw_with(triangle);
        glDisable(GL_DEPTH_TEST);
    }
    void render() const {
        begin();
        draw();
        drop_depth();
    }
    void show(GLuint picture) const {
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glClear(GL_COLOR_BUFFER_BIT);
        glBindTexture(GL_TEXTURE_2D, picture);
        draw_with(blur);
        glBindTexture(GL_TEXTURE_2D, 0);
    }
    void show() const { show(color); }

    GLuint color, depth, scene;
    GLuint triangle = program(kTriangleVertex, kColorFragment);
    GLuint blur = program(kFullscreenVertex, kBlurFragment);
};

}  // namespace patient
