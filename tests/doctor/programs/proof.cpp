// Programs to record, replay and take pictures of.
#include <cstdio>
#include <string>

#include "offscreen.h"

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

/// Both of its passes test depth, and neither invalidates it.
struct Film : Offscreen {
    void shoot(int frame) const {
        begin();
        triangles.draw(frame);
    }
    void screen(int frame) const {
        start_pass(0);
        glBindTexture(GL_TEXTURE_2D, color);
        draw_with(blur);
        triangles.draw(frame);
    }

    Scene triangles;
};

void print_picture_hash() {
    std::string pixels(size_t{4} * kWidth * kHeight, '\0');
    glReadPixels(0, 0, kWidth, kHeight, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    std::printf("picture %zx\n", std::hash<std::string>()(pixels));
}

bool has_extension(std::string_view name) {
    return std::string_view(reinterpret_cast<const char*>(glGetString(GL_EXTENSIONS))).find(name) != std::string::npos;
}

void drop_window_depth() {
    invalidate({GL_DEPTH, GL_STENCIL});
}

}  // namespace

/// Stores two depth buffers that nothing reads. Its twin has nothing to fix.
PATIENT(stored_depths) {
    const Film film;
    kit.run([&](int frame) {
        film.shoot(frame);
        if (kit.twin) Film::drop_depth();
        film.screen(frame);
        if (kit.twin) drop_window_depth();
    });
}

/// Invalidates the colour that it goes on to show, and its twin the depth. The window's depth is left to be fixed.
PATIENT(invalidated_scene) {
    const Film film;
    kit.run([&](int frame) {
        film.shoot(frame);
        invalidate({GLenum(kit.twin ? GL_DEPTH_STENCIL_ATTACHMENT : GL_COLOR_ATTACHMENT0)});
        film.screen(frame);
        print_picture_hash();
    });
}

/// Leans on the window's depth surviving a swap, which it need not. The offscreen depth really is unused.
PATIENT(depth_across_swaps) {
    const Film film;
    start_pass(0);
    kit.run([&](int frame) {
        film.shoot(frame);
        film.show();
        film.triangles.draw(frame);
    });
}

/// Nothing that it draws is ever shown. Its twin at least swaps a blank window.
PATIENT(unseen_scene) {
    const Film film;
    for (int frame = 0; frame < kit.frames; ++frame) {
        film.shoot(frame);
        if (kit.twin) {
            start_pass(0);
            eglSwapBuffers(kit.display, kit.surface);
        } else {
            glFinish();
        }
    }
}

/// Shows one picture, and then draws a scene that is never shown.
PATIENT(scene_after_picture) {
    const Film film;
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    draw_with(program(kFullscreenVertex, kColorFragment));
    print_picture_hash();
    for (int frame = 0; frame < kit.frames; ++frame) {
        film.shoot(frame);
        glFinish();
    }
}

/// Reads back what it uploaded, which even a driver that draws nothing can return.
PATIENT(uploaded_picture) {
    const Film film;
    const GLuint picture = framebuffer({{GL_COLOR_ATTACHMENT0, texture(GL_RGBA8)}});
    const GLubyte dot[] = {1, 2, 3, 4};
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, dot);
    kit.run([&](int frame) {
        film.shoot(frame);
        film.screen(frame);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, picture);
        print_picture_hash();
    });
}

/// Does what makes eglretrace add calls of its own.
PATIENT(awkward_to_replay) {
    const Film film;
    const GLuint tall_color = texture(GL_RGBA8, kWidth, 4 * kHeight);
    const GLuint tall = framebuffer({{GL_COLOR_ATTACHMENT0, tall_color}});
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    kit.run([&](int frame) {
        glViewport(0, 0, kWidth, 4 * kHeight);  // The window is still bound.
        start_pass(tall);
        film.triangles.draw(frame);
        GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        while (glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, 0) == GL_TIMEOUT_EXPIRED) continue;
        glDeleteSync(fence);
        glViewport(0, 0, kWidth, kHeight);
        film.show(tall_color);
    });
}

/// Needs EXT_multisampled_render_to_texture, and stores its depth samples.
PATIENT(on_tile_msaa) {
    require(has_extension("GL_EXT_multisampled_render_to_texture"), "no on-tile MSAA");
    const Film film;
    glBindRenderbuffer(GL_RENDERBUFFER, film.depth);
    extension<PFNGLRENDERBUFFERSTORAGEMULTISAMPLEEXTPROC>("glRenderbufferStorageMultisampleEXT")(
        GL_RENDERBUFFER, 4, GL_DEPTH24_STENCIL8, kWidth, kHeight);
    extension<PFNGLFRAMEBUFFERTEXTURE2DMULTISAMPLEEXTPROC>("glFramebufferTexture2DMultisampleEXT")(
        GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, film.color, 0, 4);
    kit.run([&](int frame) {
        film.shoot(frame);
        film.screen(frame);
        drop_window_depth();
    });
}

/// Needs EXT_disjoint_timer_query, and has no mistake.
PATIENT(timed_scene) {
    require(has_extension("GL_EXT_disjoint_timer_query"), "no timer queries");
    const Offscreen offscreen;
    GLuint query = 0;
    glGenQueries(1, &query);
    kit.run([&](int) {
        extension<PFNGLBEGINQUERYEXTPROC>("glBeginQueryEXT")(GL_TIME_ELAPSED_EXT, query);
        offscreen.render();
        offscreen.show();
        extension<PFNGLENDQUERYEXTPROC>("glEndQueryEXT")(GL_TIME_ELAPSED_EXT);
    });
}

/// Needs EXT_shader_framebuffer_fetch, and stores its depth.
PATIENT(fetching_scene) {
    const Film film;
    const GLuint invert = glCreateProgram();
    const std::pair<GLenum, const char*> stages[] = {
        {GL_VERTEX_SHADER,
         "#version 300 es\nvoid main() { gl_Position = vec4(gl_VertexID & 1, gl_VertexID >> 1, 0, 1); }"},
        {GL_FRAGMENT_SHADER,
         "#version 300 es\n#extension GL_EXT_shader_framebuffer_fetch : require\n"
         "inout mediump vec4 color; void main() { color = 1.0 - color; }"}};
    for (const auto& [stage, source] : stages) {
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 1, &source, nullptr);
        glCompileShader(shader);
        glAttachShader(invert, shader);
    }
    glLinkProgram(invert);
    kit.run([&](int frame) {
        film.shoot(frame);
        draw_with(invert);
        film.screen(frame);
    });
    require(glGetError() == GL_NO_ERROR, "no framebuffer fetch");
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
