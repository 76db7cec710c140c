// Wasteful but correct frames, as $SEED says. Each repeats the same steps, and none uses contents that are undefined.

#include <array>
#include <cstdlib>
#include <string>

#include "dice.h"
#include "kit.h"

using namespace patient;

namespace {

constexpr GLbitfield kColor = GL_COLOR_BUFFER_BIT, kDepth = GL_DEPTH_BUFFER_BIT, kStencil = GL_STENCIL_BUFFER_BIT;
constexpr GLbitfield kAll = kColor | kDepth | kStencil;

void set_enabled(GLenum capability, bool is_enabled) {
    (is_enabled ? glEnable : glDisable)(capability);
}

class RandomFrames {
public:
    explicit RandomFrames(unsigned seed) : seed_(seed), dice_(seed) {
        for (size_t index = 0; index < targets_.size(); ++index) {
            Depth& depth = depths_[index];
            const GLenum format =
                dice_.one_of<GLenum>({GL_DEPTH24_STENCIL8, GL_DEPTH24_STENCIL8, GL_DEPTH_COMPONENT16});
            depth.point = format == GL_DEPTH24_STENCIL8 ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT;
            depth.name = renderbuffer(format);
            Target& target = targets_[index];
            target.color = texture(GL_RGBA8);
            target.depth = &depths_[dice_.percent(70) ? index : 0];
            target.name =
                framebuffer({{GL_COLOR_ATTACHMENT0, target.color}, {target.depth->point, target.depth->name, true}});
            glClear(kAll);
        }
        glScissor(32, 16, 128, 64);
        glBlendFunc(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
        glBlendColor(0, 0, 0, 0.5F);
        glStencilOp(GL_KEEP, GL_INCR, GL_INCR);
        glStencilFunc(GL_GEQUAL, 1, 0xFF);
    }

    void draw(int frame) {
        dice_ = Dice(~seed_);
        shift_ = 0.05F * float(frame);
        for (int passes = 2 + dice_.below(4); passes > 0; --passes) {
            bind(dice_.pick(targets_));
            if (dice_.percent(70)) clear();
            for (int steps = dice_.below(4); steps > 0; --steps) step();
            if (dice_.percent(30)) invalidate_depth();
        }
        show();
    }

private:
    struct Depth {
        GLuint name = 0;
        GLenum point = 0;
        GLbitfield lost = 0;
    };
    struct Target {
        GLuint name = 0, color = 0;
        Depth* depth = nullptr;
    };

    void bind(const Target& target) {
        bound_ = &target;
        glBindFramebuffer(GL_FRAMEBUFFER, target.name);
    }

    const Target& another() { return targets_[(bound_ - targets_.data() + 1 + dice_.below(2)) % targets_.size()]; }

    void step() {
        switch (dice_.below(13)) {
            case 0: return clear();
            case 1: return glFlush();
            case 2: return blit();
            case 3: return read_a_pixel();
            case 4: return copy();
            case 5: return blit_depth();
            default: return draw_something();
        }
    }

    void clear() {
        const GLbitfield buffers =
            dice_.one_of({kAll, kAll, kAll, kColor, kColor | kDepth, kDepth | kStencil, kStencil});
        const int flaw = dice_.below(8);
        set_enabled(GL_SCISSOR_TEST, flaw == 0);
        glColorMask(flaw != 1, GL_TRUE, GL_TRUE, GL_TRUE);
        glClearColor(shift_, 0.1F * float(dice_.below(10)), 0, 1);
        glClear(buffers);
        if (flaw != 0) bound_->depth->lost &= ~buffers;
        glDisable(GL_SCISSOR_TEST);
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    }

    void invalidate_depth() {
        const bool is_half = dice_.percent(40);
        invalidate({is_half ? GLenum(GL_DEPTH_ATTACHMENT) : bound_->depth->point});
        bound_->depth->lost |= is_half ? kDepth : kDepth | kStencil;
    }

    void draw_something() {
        const bool tests_depth = dice_.percent(55), tests_stencil = dice_.percent(20);
        GLbitfield& lost = bound_->depth->lost;
        if (const GLbitfield needed = lost & ((tests_depth ? kDepth : 0) | (tests_stencil ? kStencil : 0))) {
            glClear(needed);
            lost &= ~needed;
        }
        set_enabled(GL_DEPTH_TEST, tests_depth);
        set_enabled(GL_STENCIL_TEST, tests_stencil);
        set_enabled(GL_BLEND, dice_.percent(25));
        glDepthMask(dice_.percent(80));
        glBindTexture(GL_TEXTURE_2D, another().color);
        const GLuint chosen = dice_.one_of({triangle_, triangle_, textured_, blur_});
        glUseProgram(chosen);
        const float place = 0.1F * float(dice_.below(10) - 5);
        if (chosen != blur_) glUniform3f(0, place + shift_, place, place - shift_);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glDepthMask(GL_TRUE);
    }

    void blit() {
        const int width = dice_.one_of({kWidth, kWidth, kWidth / 2});
        glBindFramebuffer(GL_READ_FRAMEBUFFER, another().name);
        glBlitFramebuffer(0, 0, width, kHeight, 0, 0, width, kHeight, kColor, GL_NEAREST);
    }

    void blit_depth() {
        const Target& source = another();
        if (source.depth == bound_->depth || source.depth->point != bound_->depth->point || source.depth->lost) return;
        const GLbitfield buffers = dice_.one_of({kDepth, kDepth | kStencil});
        glBindFramebuffer(GL_READ_FRAMEBUFFER, source.name);
        glBlitFramebuffer(0, 0, kWidth, kHeight, 0, 0, kWidth, kHeight, buffers, GL_NEAREST);
        bound_->depth->lost &= ~buffers;
    }

    void copy() {
        bind(*bound_);
        glBindTexture(GL_TEXTURE_2D, another().color);
        glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, dice_.one_of({kWidth, kWidth / 2}), kHeight);
    }

    void show() {
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        for (const GLenum capability : {GL_DEPTH_TEST, GL_STENCIL_TEST, GL_BLEND}) glDisable(capability);
        if (dice_.percent(60)) glClear(dice_.one_of({kAll, kColor}));
        for (const Target* target : {bound_, &another()}) {
            glBindTexture(GL_TEXTURE_2D, target->color);
            draw_with(blur_);
            glEnable(GL_BLEND);
        }
        draw_with(triangle_);
    }

    unsigned seed_;
    Dice dice_;
    float shift_ = 0;
    std::array<Depth, 3> depths_;
    std::array<Target, 3> targets_;
    const Target* bound_ = nullptr;
    GLuint triangle_ = program(kTriangleVertex, kColorFragment);
    GLuint textured_ = program(kTriangleVertex, kBlurFragment);
    GLuint blur_ = program(kFullscreenVertex, kBlurFragment);
};

}  // namespace

PATIENT(random_frames) {
    const char* seed = std::getenv("SEED");
    eglSwapBuffers(kit.display, kit.surface);  // As toolkits do, before anything is drawn.
    RandomFrames frames(seed ? std::stoul(seed) : 0);
    kit.run([&](int number) { frames.draw(number); });
    require(glGetError() == GL_NO_ERROR, "an invalid call");
}
