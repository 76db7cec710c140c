#include "offscreen.h"

using namespace patient;

namespace {

/// The mistake: `framebuffer` is not the one that is bound, and this does not bind it.
void discard_depth(GLuint /*framebuffer*/) {
    invalidate({GL_DEPTH_ATTACHMENT});
}

enum class Version { Mistaken, Right, Overeager };

/// A shadow map, velocity, the lit scene, and motion blur into the window.
void four_passes(const Kit& kit, Version version) {
    const auto depth_buffer = [](const char* label) {
        const GLuint name = renderbuffer(GL_DEPTH_COMPONENT24);
        glObjectLabel(GL_RENDERBUFFER, name, -1, label);
        return Attach{GL_DEPTH_ATTACHMENT, name, true};
    };
    const GLuint shadow_map = texture(GL_DEPTH_COMPONENT16, kWidth, kHeight, "shadow map");
    const GLuint velocity = texture(GL_RG8, kWidth, kHeight, "velocity");
    const GLuint color = texture(GL_RGBA8, kWidth, kHeight, "color");
    const GLuint shadow_pass = framebuffer({{GL_DEPTH_ATTACHMENT, shadow_map}}, "shadow");
    const GLuint velocity_pass =
        framebuffer({{GL_COLOR_ATTACHMENT0, velocity}, depth_buffer("velocity depth")}, "velocity");
    const GLuint main_pass = framebuffer({{GL_COLOR_ATTACHMENT0, color}, depth_buffer("main depth")}, "main");
    const GLuint plain = program(kTriangleVertex, kColorFragment);
    const GLuint lit = program(kTriangleVertex, kBlurFragment);
    const GLuint blur = program(kFullscreenVertex, R"(
        layout(binding = 0) uniform sampler2D scene;
        layout(binding = 1) uniform sampler2D velocity;
        in vec2 uv;
        out vec4 color;
        void main() { color = 0.5 * (texture(scene, uv) + texture(scene, uv + 0.1 * texture(velocity, uv).xy)); })");
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, velocity);
    glActiveTexture(GL_TEXTURE0);
    glEnable(GL_DEPTH_TEST);

    const auto draw_pass = [&](GLuint target, GLuint with, GLuint input, bool drops_depth) {
        glBindFramebuffer(GL_FRAMEBUFFER, target);
        Offscreen::clear();
        glBindTexture(GL_TEXTURE_2D, input);
        draw_with(with);
        if (drops_depth) target == 0 ? invalidate({GL_DEPTH, GL_STENCIL}) : discard_depth(target);
    };
    const bool in_time = version != Version::Mistaken;
    kit.run([&](int) {
        draw_pass(shadow_pass, plain, 0, version == Version::Overeager);
        draw_pass(velocity_pass, plain, 0, in_time);
        draw_pass(main_pass, lit, shadow_map, in_time);
        draw_pass(0, blur, color, in_time);
        if (in_time) return;
        discard_depth(velocity_pass);
        discard_depth(main_pass);
    });
}

}  // namespace

PATIENT(four_pass_mistake) {
    four_passes(kit, kit.twin ? Version::Overeager : Version::Mistaken);
}

PATIENT(four_passes_right) {
    four_passes(kit, Version::Right);
}

PATIENT(depth_tested_after_its_invalidate) {
    const Offscreen frame;
    kit.run([&](int) {
        glBindFramebuffer(GL_FRAMEBUFFER, frame.scene);
        kit.twin ? Offscreen::clear() : glClear(GL_COLOR_BUFFER_BIT);
        frame.draw();
        Offscreen::drop_depth();
        frame.show();
    });
}
