#include <string>

#include "offscreen.h"

using namespace patient;

namespace {

GLuint multisampled_by_blit(int samples = 4) {
    return framebuffer({{GL_COLOR_ATTACHMENT0, renderbuffer(GL_RGBA8, kWidth, kHeight, samples), true}}, "samples");
}

GLuint multisampled_on_tile(GLuint color, int samples = 4) {
    const GLuint name = framebuffer({{GL_COLOR_ATTACHMENT0, color}}, "samples");
    extension<PFNGLFRAMEBUFFERTEXTURE2DMULTISAMPLEEXTPROC>("glFramebufferTexture2DMultisampleEXT")(
        GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, color, 0, samples);
    require(glGetError() == GL_NO_ERROR, "no on-tile MSAA");
    return name;
}

void draw_into(GLuint target, GLuint program) {
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    glClear(GL_COLOR_BUFFER_BIT);
    draw_with(program);
}

void blit(GLuint from, GLuint to) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, kWidth, kHeight, 0, 0, kWidth, kHeight, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void resolve_by_blit(Kit& kit, const Offscreen& frame, const std::function<void(GLuint)>& draw) {
    const GLuint samples = multisampled_by_blit();
    kit.run([&](int) {
        draw(samples);
        blit(samples, frame.scene);
        frame.show();
    });
}

void resolve_on_tile(Kit& kit, int samples, bool invalidates) {
    const Offscreen frame;
    const GLuint target = multisampled_on_tile(frame.color, samples);
    kit.run([&](int) {
        glBindFramebuffer(GL_FRAMEBUFFER, target);
        invalidate({GL_COLOR_ATTACHMENT0});
        draw_into(target, frame.triangle);
        if (invalidates) invalidate({GL_COLOR_ATTACHMENT0});
        frame.show();
    });
}

void show_through(Kit& kit, GLuint effect) {
    const Offscreen frame;
    kit.run([&](int) {
        frame.render();
        glBindTexture(GL_TEXTURE_2D, frame.color);
        draw_into(0, effect);
    });
}

}  // namespace

PATIENT(msaa_by_blit) {
    if (kit.twin) return resolve_on_tile(kit, 4, false);
    const Offscreen frame;
    resolve_by_blit(kit, frame, [&](GLuint samples) { draw_into(samples, frame.triangle); });
}

PATIENT(msaa_by_shader) {
    if (kit.twin) return resolve_on_tile(kit, 4, false);
    GLuint samples = 0;
    glGenTextures(1, &samples);
    glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, samples);
    glTexStorage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, 4, GL_RGBA8, kWidth, kHeight, GL_TRUE);
    GLuint target = 0;
    glGenFramebuffers(1, &target);
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D_MULTISAMPLE, samples, 0);
    const GLuint triangle = program(kTriangleVertex, kColorFragment);
    const GLuint resolve = program(kFullscreenVertex, R"(
        uniform highp sampler2DMS source;
        out vec4 color;
        void main() { color = texelFetch(source, ivec2(gl_FragCoord), 0) + texelFetch(source, ivec2(gl_FragCoord), 3); })");
    kit.run([&](int) {
        draw_into(target, triangle);
        draw_into(0, resolve);
    });
}

PATIENT(msaa_kept_across_frames) {
    const Offscreen frame;
    resolve_by_blit(kit, frame, [&](GLuint samples) {
        glBindFramebuffer(GL_FRAMEBUFFER, samples);
        if (kit.twin) glClear(GL_COLOR_BUFFER_BIT);
        draw_with(frame.triangle);
    });
}

PATIENT(msaa_with_no_edges) {
    const Offscreen frame;
    const GLuint gradient = program(kFullscreenVertex, kColorFragment);
    resolve_by_blit(kit, frame, [&](GLuint samples) {
        draw_into(samples, gradient);
        if (kit.twin) draw_with(frame.triangle);
    });
}

PATIENT(msaa_with_8_samples) {
    resolve_on_tile(kit, kit.twin ? 4 : 8, false);
}

PATIENT(msaa_result_invalidated) {
    resolve_on_tile(kit, 4, !kit.twin);
}

PATIENT(copy_by_blit) {
    const Offscreen frame;
    kit.run([&](int) {
        frame.render();
        if (kit.twin) frame.show();  // Now the texture has another use.
        blit(frame.scene, 0);
    });
}

PATIENT(copy_by_shader) {
    show_through(kit, program(kFullscreenVertex, kit.twin ? kBlurFragment : kCopyFragment));
}

/// The twin zooms in.
PATIENT(copy_by_attribute) {
    const float far = kit.twin ? 1 : 2;
    give_points(0, {-1, -1, 3, -1, -1, 3});
    give_points(1, {0, 0, far, 0, 0, far});
    show_through(kit, program(kPointsVertex, kCopyFragment));
}

/// The twin mirrors the picture.
PATIENT(copy_by_position) {
    const std::string vertex = std::string("layout(location = 0) in vec2 p; out vec2 uv; void main() { uv = 0.5 ") +
                               (kit.twin ? "-" : "+") + " 0.5 * p; gl_Position = vec4(p, 0.0, 1.0); }";
    give_points(0, {-1, -1, 3, -1, -1, 3});
    show_through(kit, program(vertex.c_str(), kCopyFragment));
}

/// The twin shows the last frame's copy before it makes the next.
PATIENT(copy_for_later) {
    const Offscreen frame, later;
    later.render();
    kit.run([&](int) {
        frame.render();
        if (kit.twin) later.show();
        blit(frame.scene, later.scene);
        if (!kit.twin) later.show();
    });
}

/// The twin reads the result first.
PATIENT(msaa_result_dropped) {
    const Offscreen frame;
    const GLuint target = multisampled_on_tile(frame.color);
    kit.run([&](int) {
        draw_into(target, frame.triangle);
        if (kit.twin) read_a_pixel();
        invalidate({GL_COLOR_ATTACHMENT0});
    });
}

PATIENT(opaque_hdr) {
    const Offscreen frame(kit.twin ? GL_R11F_G11F_B10F : GL_RGBA16F);
    kit.run([&](int) {
        frame.render();
        frame.show();
    });
}

PATIENT(corner_of_a_target) {
    const int scale = kit.twin ? 1 : 2;
    const Offscreen frame(GL_RGBA8, scale * kWidth, scale * kHeight);
    kit.run([&](int) {
        frame.render();
        frame.show();
    });
}

/// Its wasteful target is made after a picture of a multisampled one has used up some names.
PATIENT(target_made_after_msaa) {
    const GLuint samples = multisampled_by_blit();
    draw_into(samples, program(kTriangleVertex, kColorFragment));
    blit(samples, 0);
    const GLuint depth = renderbuffer(GL_DEPTH_COMPONENT16);
    framebuffer({{GL_DEPTH_ATTACHMENT, depth, true}});
    kit.run([&](int) { glClear(GL_DEPTH_BUFFER_BIT); });
}
