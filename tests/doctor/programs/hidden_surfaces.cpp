// States and orders that keep hidden fragments from being skipped.

#include <string>

#include "meshes.h"

using namespace patient;

namespace {

const char* const kCutOutFragment = R"(
in vec2 uv;
out vec4 color;
void main() {
    if (uv.x < 0.5) discard;
    color = vec4(uv, 0.5, 1.0);
})";

const char* const kGlassFragment = R"(
in vec2 uv;
out vec4 color;
void main() { color = vec4(uv, 0.5, 0.5); })";

/// Draws grids of 384 vertices with the depth test on.
class Scene {
public:
    explicit Scene(const Kit& kit) : kit_(kit) {
        grid_.upload();
        glEnable(GL_DEPTH_TEST);
        glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    }

    void run(const std::function<void()>& frame) const {
        kit_.run([&](int) {
            glDepthMask(GL_TRUE);
            glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
            frame();
        });
    }
    void draw(GLuint program, int count) const {
        glUseProgram(program);
        for (int i = 0; i < count; ++i) grid_.draw();
    }
    void draw_opaque(int count) const { draw(opaque_, count); }
    void draw_blended(bool writes_depth) const {
        glEnable(GL_BLEND);
        glDepthMask(writes_depth);
        draw(glass_, 1);
        glDepthMask(GL_TRUE);
        glDisable(GL_BLEND);
    }

private:
    const Kit& kit_;
    Grid grid_{8};
    GLuint opaque_ = program(kMeshVertex, kColorFragment);
    GLuint glass_ = program(kMeshVertex, kGlassFragment);
};

}  // namespace

/// In the twin, the pre-pass does the alpha test, which is a good use for one.
PATIENT(depth_prepass) {
    const Scene scene(kit);
    const GLuint depth_only = program(kMeshVertex, kit.twin ? kCutOutFragment : kColorFragment);
    glDepthFunc(GL_LEQUAL);
    scene.run([&] {
        glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
        scene.draw(depth_only, 10);
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        scene.draw_opaque(10);
    });
}

PATIENT(opaque_discard) {
    const Scene scene(kit);
    const GLuint cut_out = program(kMeshVertex, kCutOutFragment);
    scene.run([&] {
        if (kit.twin) scene.draw_opaque(3);
        scene.draw(cut_out, 2);
        if (!kit.twin) scene.draw_opaque(3);
    });
}

PATIENT(shader_depth) {
    const Scene scene(kit);
    const std::string source = std::string(kit.twin ? "" : "#define IMPOSTOR") + R"(
out vec4 color;
void main() {
#ifdef IMPOSTOR
    gl_FragDepth = gl_FragCoord.z * 0.5;
#endif
    color = vec4(1.0);
})";
    const GLuint impostor = program(kMeshVertex, source.c_str());
    scene.run([&] { scene.draw(impostor, 2); });
}

PATIENT(lrz_lost_to_direction) {
    const Scene scene(kit);
    scene.run([&] {
        scene.draw_opaque(kit.twin ? 4 : 1);
        glDepthFunc(GL_GREATER);
        glDepthMask(GL_FALSE);
        scene.draw_opaque(1);
        glDepthMask(GL_TRUE);
        glDepthFunc(GL_LESS);
        if (!kit.twin) scene.draw_opaque(3);
    });
}

PATIENT(lrz_lost_to_always) {
    const Scene scene(kit);
    scene.run([&] {
        glDepthFunc(GL_ALWAYS);
        glDepthMask(!kit.twin);
        scene.draw_opaque(1);
        glDepthMask(GL_TRUE);
        glDepthFunc(GL_LESS);
        scene.draw_opaque(3);
    });
}

PATIENT(region_reset) {
    const Scene scene(kit);
    const GLuint reset = program(kFullscreenVertex, kColorFragment);
    glScissor(0, 0, kit.twin ? kWidth / 4 : kWidth, kHeight);
    scene.run([&] {
        glEnable(GL_SCISSOR_TEST);
        glDepthFunc(GL_ALWAYS);
        draw_with(reset);
        glDepthFunc(GL_LESS);
        scene.draw_opaque(3);
        glDisable(GL_SCISSOR_TEST);
    });
}

PATIENT(lrz_lost_to_blending) {
    const Scene scene(kit);
    scene.run([&] {
        scene.draw_blended(true);
        if (kit.twin) glClear(GL_DEPTH_BUFFER_BIT);
        scene.draw_opaque(3);
    });
}

PATIENT(lrz_unused) {
    const Scene scene(kit);
    glEnable(GL_STENCIL_TEST);
    glStencilOp(GL_KEEP, GL_KEEP, kit.twin ? GL_KEEP : GL_REPLACE);
    scene.run([&] { scene.draw_opaque(12); });
}

PATIENT(opaque_after_blended) {
    const Scene scene(kit);
    scene.run([&] {
        if (kit.twin) scene.draw_opaque(3);
        scene.draw_blended(false);
        if (!kit.twin) scene.draw_opaque(3);
    });
}

PATIENT(needless_blending) {
    const Scene scene(kit);
    const GLuint surface = program(kMeshVertex, kit.twin ? kGlassFragment : kColorFragment);
    glEnable(GL_BLEND);
    scene.run([&] { scene.draw(surface, 2); });
}
