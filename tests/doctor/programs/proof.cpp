// Programs to record, replay and take pictures of.
#include <cstdio>
#include <string>

#include "kit.h"

using namespace patient;

namespace {

/// Triangles that overlap in depth, and move with the frame.
class Scene {
public:
    void draw(int frame) const {
        glEnable(GL_DEPTH_TEST);
        glUseProgram(program_);
        for (const float step : {0.0F, 1.0F, 2.0F}) {
            glUniform3f(0, 0.2F * step + 0.05F * float(frame) - 0.3F, 0.1F * step, 0.2F * step + 0.05F * float(frame));
            glDrawArrays(GL_TRIANGLES, 0, 3);
        }
        glDisable(GL_DEPTH_TEST);
    }

private:
    GLuint program_ = program(kTriangleVertex, kColorFragment);
};

void start_pass(GLuint target) {
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

/// A scene drawn into a texture, which is then blurred into the window.
struct Offscreen {
    void draw(int frame) const {
        start_pass(target);
        scene.draw(frame);
    }
    void show() const {
        start_pass(0);
        glBindTexture(GL_TEXTURE_2D, color);
        draw_with(blur);
    }

    Scene scene;
    GLuint blur = program(kFullscreenVertex, kBlurFragment);
    GLuint color = texture(GL_RGBA8, kWidth, kHeight, "scene");
    GLuint depth = texture(GL_DEPTH_COMPONENT24, kWidth, kHeight, "scene depth");
    GLuint target = framebuffer({{GL_COLOR_ATTACHMENT0, color}, {GL_DEPTH_ATTACHMENT, depth}});
};

void print_picture_hash() {
    std::string pixels(size_t{4} * kWidth * kHeight, '\0');
    glReadPixels(0, 0, kWidth, kHeight, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    std::printf("picture %zx\n", std::hash<std::string>()(pixels));
}

void drop_window_depth() {
    invalidate({GL_DEPTH, GL_STENCIL});
}

}  // namespace

/// Stores two depth buffers that nothing reads. Its twin has nothing to fix.
PATIENT(stored_depths) {
    const Offscreen offscreen;
    kit.run([&](int frame) {
        offscreen.draw(frame);
        if (kit.twin) invalidate({GL_DEPTH_ATTACHMENT});
        offscreen.show();
        if (kit.twin) drop_window_depth();
    });
}

/// Invalidates the colour that it goes on to show, and its twin the depth. The window's depth is left to be fixed.
PATIENT(invalidated_scene) {
    const Offscreen offscreen;
    kit.run([&](int frame) {
        offscreen.draw(frame);
        invalidate({GLenum(kit.twin ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0)});
        offscreen.show();
        offscreen.scene.draw(frame);
        print_picture_hash();
    });
}

/// Leans on the window's depth surviving a swap, which it need not. The offscreen depth really is unused.
PATIENT(depth_across_swaps) {
    const Offscreen offscreen;
    start_pass(0);
    kit.run([&](int frame) {
        offscreen.draw(frame);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glClear(GL_COLOR_BUFFER_BIT);
        glBindTexture(GL_TEXTURE_2D, offscreen.color);
        draw_with(offscreen.blur);
        offscreen.scene.draw(frame);
    });
}

/// Nothing that it draws is ever shown. Its twin at least swaps a blank window.
PATIENT(unseen_scene) {
    const Offscreen offscreen;
    for (int frame = 0; frame < kit.frames; ++frame) {
        offscreen.draw(frame);
        if (kit.twin) {
            start_pass(0);
            eglSwapBuffers(kit.display, kit.surface);
        } else {
            glFinish();
        }
    }
}

/// Has no mistake, but does what makes eglretrace add calls of its own.
PATIENT(awkward_to_replay) {
    const Offscreen offscreen;
    const GLuint tall = framebuffer({{GL_COLOR_ATTACHMENT0, texture(GL_RGBA8, kWidth, 4 * kHeight)}});
    GLint tall_color = 0;
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &tall_color);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    kit.run([&](int frame) {
        glViewport(0, 0, kWidth, 4 * kHeight);  // The window is still bound.
        start_pass(tall);
        offscreen.scene.draw(frame);
        GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        while (glClientWaitSync(fence, 0, 0) == GL_TIMEOUT_EXPIRED && kit.twin) {
        }
        glDeleteSync(fence);
        start_pass(0);
        glViewport(0, 0, kWidth, kHeight);
        glBindTexture(GL_TEXTURE_2D, tall_color);
        draw_with(offscreen.blur);
        drop_window_depth();
    });
}

/// Needs EXT_multisampled_render_to_texture, and stores its depth samples.
PATIENT(on_tile_msaa) {
    const std::string extensions = reinterpret_cast<const char*>(glGetString(GL_EXTENSIONS));
    require(extensions.find("GL_EXT_multisampled_render_to_texture") != std::string::npos, "no on-tile MSAA");
    const Offscreen offscreen;
    GLuint depth = 0;
    glGenRenderbuffers(1, &depth);
    glBindRenderbuffer(GL_RENDERBUFFER, depth);
    extension<PFNGLRENDERBUFFERSTORAGEMULTISAMPLEEXTPROC>("glRenderbufferStorageMultisampleEXT")(
        GL_RENDERBUFFER, 4, GL_DEPTH_COMPONENT24, kWidth, kHeight);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
    extension<PFNGLFRAMEBUFFERTEXTURE2DMULTISAMPLEEXTPROC>("glFramebufferTexture2DMultisampleEXT")(
        GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, offscreen.color, 0, 4);
    kit.run([&](int frame) {
        offscreen.draw(frame);
        offscreen.show();
        drop_window_depth();
    });
}

/// Draws to a surface with four samples and no depth.
PATIENT(multisampled_surface) {
    const EGLint wanted[] = {
        EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT, EGL_ALPHA_SIZE, 8, EGL_SAMPLES, 4,
        EGL_NONE};
    EGLint count = 0;
    require(eglChooseConfig(kit.display, wanted, &kit.config, 1, &count) && count == 1, "no multisampled config");
    const EGLint size[] = {EGL_WIDTH, kWidth, EGL_HEIGHT, kHeight, EGL_NONE};
    kit.surface = eglCreatePbufferSurface(kit.display, kit.config, size);
    require(eglMakeCurrent(kit.display, kit.surface, kit.surface, kit.another_context(EGL_NO_CONTEXT)), "no context");
    const Scene scene;
    kit.run([&](int frame) {
        start_pass(0);
        scene.draw(frame);
    });
}

/// One pass for each kind of target. The scene's left half is darker than its right, and its bottom than its top.
PATIENT(targets_to_picture) {
    const Scene scene;
    const GLuint gradient = program(kFullscreenVertex, kColorFragment);
    const GLuint integers =
        program(kFullscreenVertex, "in vec2 uv; out uvec4 id; void main() { id = uvec4(uv * 900.0, 450, 0); }");
    const GLuint multisampled =
        framebuffer({{GL_COLOR_ATTACHMENT0, renderbuffer(GL_RGBA8, kWidth, kHeight, 4), true}}, "multisampled");
    const GLuint srgb = framebuffer({{GL_COLOR_ATTACHMENT0, texture(GL_SRGB8_ALPHA8)}}, "srgb");
    const GLuint floats = framebuffer({{GL_COLOR_ATTACHMENT0, texture(GL_RGBA16F)}}, "float");
    const GLuint ids = framebuffer({{GL_COLOR_ATTACHMENT0, texture(GL_RGBA16UI)}}, "integer");
    const GLuint shadow = framebuffer({{GL_DEPTH_ATTACHMENT, texture(GL_DEPTH_COMPONENT16)}}, "depth");
    kit.run([&](int frame) {
        for (const GLuint target : {srgb, floats, ids}) {
            glBindFramebuffer(GL_FRAMEBUFFER, target);
            draw_with(target == ids ? integers : gradient);
        }
        start_pass(shadow);
        scene.draw(0);
        start_pass(multisampled);
        draw_with(gradient);
        scene.draw(frame);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
        glBlitFramebuffer(0, 0, kWidth, kHeight, 0, 0, kWidth, kHeight, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        print_picture_hash();
    });
}
