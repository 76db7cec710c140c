#include "offscreen.h"

using namespace patient;

PATIENT(depth_kept) {
    const Offscreen frame;
    kit.run([&](int) {
        frame.begin();
        frame.draw();
        if (kit.twin) Offscreen::drop_depth();
        frame.show();
    });
}

PATIENT(depth_kept_for_a_while) {
    const Offscreen frame;
    kit.run([&](int number) {
        frame.begin();
        frame.draw();
        if (number < 10 || number > (kit.twin ? 10 : 12)) Offscreen::drop_depth();
        frame.show();
    });
}

/// The twin tests against the depth of the frame before, once in a while.
PATIENT(depth_needed_across_frames) {
    const Offscreen frame;
    kit.run([&](int number) {
        glBindFramebuffer(GL_FRAMEBUFFER, frame.scene);
        kit.twin&& number % 20 == 19 ? glClear(GL_COLOR_BUFFER_BIT) : Offscreen::clear();
        frame.draw();
        frame.show();
    });
}

/// The stencil is written once, and the twin tests against it once in a while.
PATIENT(stencil_needed_across_frames) {
    const Offscreen frame;
    frame.begin();
    kit.run([&](int number) {
        glBindFramebuffer(GL_FRAMEBUFFER, frame.scene);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        if (kit.twin && number % 20 == 19) glEnable(GL_STENCIL_TEST);
        glStencilFunc(GL_EQUAL, 0, 0xFF);
        frame.draw();
        glDisable(GL_STENCIL_TEST);
        frame.show();
    });
}

PATIENT(invalidate_after_flush) {
    const Offscreen frame;
    kit.run([&](int) {
        frame.begin();
        frame.draw();
        if (kit.twin) Offscreen::drop_depth();
        glFlush();
        if (!kit.twin) Offscreen::drop_depth();
        frame.show();
    });
}

PATIENT(invalidate_half) {
    const Offscreen frame;
    kit.run([&](int) {
        frame.begin();
        frame.draw();
        kit.twin ? invalidate({GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT}) : invalidate({GL_DEPTH_ATTACHMENT});
        frame.show();
    });
}

PATIENT(invalidate_next_framebuffer) {
    const Offscreen frame;
    kit.run([&](int) {
        frame.begin();
        frame.draw();
        if (kit.twin) Offscreen::drop_depth();
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        invalidate({GL_DEPTH, GL_STENCIL});
        frame.show();
    });
}

PATIENT(invalidate_with_window_enums) {
    const Offscreen frame;
    kit.run([&](int) {
        frame.begin();
        frame.draw();
        kit.twin ? Offscreen::drop_depth() : invalidate({GL_DEPTH, GL_STENCIL});
        require((glGetError() == GL_NO_ERROR) == kit.twin, "the program does not see its own error");
        frame.show();
    });
}

PATIENT(depth_only_cleared) {
    const Offscreen frame;
    kit.run([&](int) {
        glBindFramebuffer(GL_FRAMEBUFFER, frame.scene);
        kit.twin ? glClear(GL_COLOR_BUFFER_BIT) : Offscreen::clear();
        draw_with(frame.triangle);
        frame.show();
    });
}

PATIENT(pass_with_no_consumer) {
    const Offscreen frame;
    const GLuint other = texture(GL_RGBA8);
    kit.run([&](int) {
        frame.render();
        frame.show(kit.twin ? frame.color : other);
    });
}

/// Nothing is shown or read, as in a benchmark.
PATIENT(never_shown) {
    const Offscreen frame;
    for (int number = 0; number < kit.frames; ++number) {
        frame.begin();
        frame.draw();
        if (kit.twin) Offscreen::drop_depth();
        glFinish();
    }
}

PATIENT(targets_made_in_every_frame) {
    const Offscreen frame;
    kit.run([&](int) {
        const GLuint depth = renderbuffer(GL_DEPTH_COMPONENT16);
        const GLuint made = framebuffer({{GL_COLOR_ATTACHMENT0, frame.color}, {GL_DEPTH_ATTACHMENT, depth, true}});
        Offscreen::clear();
        frame.draw();
        if (kit.twin) invalidate({GL_DEPTH_ATTACHMENT});
        frame.show();
        glDeleteFramebuffers(1, &made);
        glDeleteRenderbuffers(1, &depth);
    });
}

PATIENT(depth_never_cleared_again) {
    const Offscreen frame;
    kit.run([&](int number) {
        glBindFramebuffer(GL_FRAMEBUFFER, frame.scene);
        if (number == 0 || kit.twin) Offscreen::clear();
        frame.draw();
        frame.show();
    });
}

/// It shows nothing, and reads back one of two colours. The twin reads both.
PATIENT(one_output_read_back) {
    framebuffer({{GL_COLOR_ATTACHMENT0, texture(GL_RGBA8)}, {GL_COLOR_ATTACHMENT1, texture(GL_RGBA8)}});
    const GLuint both =
        program(kTriangleVertex, "out vec4 colors[2]; void main() { colors[0] = colors[1] = vec4(1); }");
    for (int number = 0; number < kit.frames; ++number) {
        glClear(GL_COLOR_BUFFER_BIT);
        draw_with(both);
        for (GLenum slot = 0; slot < (kit.twin ? 2U : 1U); ++slot) {
            glReadBuffer(GL_COLOR_ATTACHMENT0 + slot);
            read_a_pixel();
        }
    }
}

PATIENT(copied_after_its_invalidate) {
    const Offscreen frame;
    const GLuint copy = texture(GL_RGBA8);
    kit.run([&](int) {
        frame.render();
        if (!kit.twin) invalidate({GL_COLOR_ATTACHMENT0});
        glBindTexture(GL_TEXTURE_2D, copy);
        glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, kWidth, kHeight);
        frame.show(copy);
    });
}

/// The twin samples it.
PATIENT(depth_texture_kept) {
    const Offscreen frame;
    const GLuint depth = texture(GL_DEPTH_COMPONENT16);
    const GLuint target = framebuffer({{GL_COLOR_ATTACHMENT0, frame.color}, {GL_DEPTH_ATTACHMENT, depth}});
    kit.run([&](int) {
        glBindFramebuffer(GL_FRAMEBUFFER, target);
        Offscreen::clear();
        frame.draw();
        frame.show(kit.twin ? depth : frame.color);
    });
}
