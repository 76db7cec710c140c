// A valid OpenGL ES program that does whatever a seed says: `SEED=7 [ON_TILE_MSAA=1] doctor-passes at_random FRAMES`.

#include <algorithm>
#include <cstdlib>
#include <string>

#include "random_scene.h"

namespace patient {
namespace {

constexpr int kStepsPerFrame = 40;
constexpr int kVertexBytes = 256;
constexpr size_t kLargestPictureBytes = size_t{kWidth} * kHeight * 4 * 16;

const char* const kVertex = R"(
layout(location = 0) in vec2 position;
out vec2 uv;
void main() { uv = position; gl_Position = vec4(position, 0.0, 1.0); })";

GLuint program_with(const std::string& declarations, const std::string& color) {
    const std::string source = declarations + " in vec2 uv; out vec4 colors[3]; void main() { colors[0] = " + color +
                               "; colors[1] = uv.xyxy; colors[2] = uv.yxyx; }";
    return program(kVertex, source.c_str());
}

int setting(const char* name) {
    const char* value = std::getenv(name);
    return value ? std::stoi(value) : 0;
}

void set_enabled(GLenum capability, bool is_enabled) {
    (is_enabled ? glEnable : glDisable)(capability);
}

struct Box {
    int x, y, width, height;
};

class RandomProgram {
public:
    RandomProgram() : dice_(setting("SEED")), scene_(dice_, setting("ON_TILE_MSAA") != 0) {
        glGenBuffers(2, buffers_);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, buffers_[1]);
        glBufferData(GL_PIXEL_PACK_BUFFER, kLargestPictureBytes, nullptr, GL_STREAM_READ);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
        glBindBuffer(GL_ARRAY_BUFFER, buffers_[0]);
        glBufferData(GL_ARRAY_BUFFER, kVertexBytes, bytes_.data(), GL_DYNAMIC_DRAW);
        glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
        glEnableVertexAttribArray(0);
        bind();
    }

    void step() {
        struct Step {
            const char* name;
            int weight;
            void (RandomProgram::*take)();
        };
        static constexpr Step kSteps[] = {
            {"bind", 15, &RandomProgram::bind},
            {"draw", 30, &RandomProgram::draw},
            {"clear", 13, &RandomProgram::clear},
            {"invalidate", 10, &RandomProgram::invalidate_some},
            {"state", 11, &RandomProgram::change_state},
            {"blit", 7, &RandomProgram::blit},
            {"synchronize", 2, &RandomProgram::synchronize},
            {"upload", 2, &RandomProgram::upload},
            {"read back", 2, &RandomProgram::read_back},
            {"vertices", 2, &RandomProgram::write_vertices},
            {"copy", 2, &RandomProgram::copy},
            {"mipmaps", 2, &RandomProgram::make_mipmaps},
            {"draw buffers", 1, &RandomProgram::choose_draw_buffers},
            {"reattach", 1, &RandomProgram::reattach},
        };
        int roll = dice_.below(100);
        const Step* step = kSteps;
        while ((roll -= step->weight) >= 0) ++step;
        (this->*step->take)();
        require(glGetError() == GL_NO_ERROR, step->name);
    }

private:
    Box some_of(int width, int height) {
        if (dice_.percent(65)) return {0, 0, width, height};
        return dice_.percent(50) ? Box{0, 0, 64, 32} : Box{5, 3, 40, 20};
    }

    /// Null if a few tries find none.
    template <class Suits>
    const Picture* find_texture(Suits suits) {
        for (int tries = 0; tries < 8; ++tries) {
            const Picture& picture = dice_.pick(scene_.pictures);
            if (picture.target == GL_RENDERBUFFER || !suits(picture)) continue;
            glBindTexture(picture.target, picture.name);
            return &picture;
        }
        return nullptr;
    }

    void bind() {
        bound_ = &dice_.pick(scene_.framebuffers);
        glBindFramebuffer(GL_FRAMEBUFFER, bound_->name);
        const Box box = dice_.percent(80) ? Box{0, 0, bound_->width, bound_->height} : some_of(90, 90);
        glViewport(box.x, box.y, box.width, box.height);
    }

    void draw() {
        const auto is_elsewhere = [&](const Picture& picture) { return !bound_->holds(picture); };
        const Picture* input = dice_.percent(35) ? find_texture(is_elsewhere) : nullptr;
        const GLenum target = input ? input->target : GL_NONE;
        glUseProgram(target == GL_TEXTURE_2D         ? sample_2d_
                     : target == GL_TEXTURE_2D_ARRAY ? sample_array_
                     : target == GL_TEXTURE_CUBE_MAP ? sample_cube_
                                                     : flat_);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }

    GLbitfield some_buffers() {
        constexpr GLbitfield kColor = GL_COLOR_BUFFER_BIT, kDepth = GL_DEPTH_BUFFER_BIT;
        constexpr GLbitfield kStencil = GL_STENCIL_BUFFER_BIT, kAll = kColor | kDepth | kStencil;
        return dice_.one_of({kAll, kAll, kAll, kColor, kColor, kColor | kDepth, kDepth | kStencil, kDepth, kStencil});
    }

    void clear() {
        const float color[4] = {};
        if (dice_.percent(15)) {
            glClearBufferfv(GL_COLOR, dice_.below(2), color);
        } else {
            glClear(some_buffers());
        }
    }

    void invalidate_some() {
        const bool is_surface = bound_->name == 0;
        const GLbitfield buffers = dice_.percent(30) ? GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT : some_buffers();
        std::vector<GLenum> points;
        for (size_t slot = 0; slot < bound_->colors.size() && (buffers & GL_COLOR_BUFFER_BIT); ++slot) {
            if (dice_.percent(80)) points.push_back(is_surface ? GL_COLOR : GL_COLOR_ATTACHMENT0 + slot);
        }
        if (buffers & GL_DEPTH_BUFFER_BIT) points.push_back(is_surface ? GL_DEPTH : GL_DEPTH_ATTACHMENT);
        if (buffers & GL_STENCIL_BUFFER_BIT) points.push_back(is_surface ? GL_STENCIL : GL_STENCIL_ATTACHMENT);
        if (dice_.percent(90)) {
            glInvalidateFramebuffer(GL_FRAMEBUFFER, GLsizei(points.size()), points.data());
        } else {
            const Box box = some_of(bound_->width, bound_->height);
            glInvalidateSubFramebuffer(GL_FRAMEBUFFER, GLsizei(points.size()), points.data(), box.x, box.y, box.width,
                                       box.height);
        }
    }

    void change_state() {
        if (dice_.percent(50)) {
            set_enabled(GL_DEPTH_TEST, dice_.percent(70));
            glDepthMask(dice_.percent(80));
            glDepthFunc(dice_.one_of({GL_LESS, GL_LESS, GL_LEQUAL, GL_ALWAYS, GL_EQUAL}));
        }
        if (dice_.percent(40)) {
            set_enabled(GL_STENCIL_TEST, dice_.percent(35));
            glStencilMask(dice_.one_of({0xFF, 0xFF, 0xFF, 0x0F, 0}));
            glStencilOp(GL_KEEP, GL_KEEP, dice_.one_of({GL_KEEP, GL_INCR}));
        }
        if (dice_.percent(40)) {
            const int mask = dice_.one_of({15, 15, 15, 15, 15, 7, 8, 0});
            glColorMask(mask & 1, mask >> 1 & 1, mask >> 2 & 1, mask >> 3);
            set_enabled(GL_BLEND, dice_.percent(30));
        }
        if (dice_.percent(50)) {
            const Box box = some_of(bound_->width, bound_->height);
            glScissor(box.x, box.y, box.width, box.height);
            set_enabled(GL_SCISSOR_TEST, dice_.percent(45));
        }
    }

    bool share_a_framebuffer(const Picture& a, const Picture& b) const {
        const auto holds_both = [&](const Framebuffer& each) { return each.holds(a) && each.holds(b); };
        return std::any_of(scene_.framebuffers.begin(), scene_.framebuffers.end(), holds_both);
    }

    /// Those of `wanted` that a blit may take from `source` to `destination`.
    GLbitfield blittable(const Framebuffer& source, const Framebuffer& destination, GLbitfield wanted) const {
        const bool resolves = source.samples > 1 || source.resolves_on_tile;
        const Picture* color = source.colors.empty() ? nullptr : source.colors[0].picture;
        bool takes_color = color != nullptr;
        for (const Attachment& each : destination.colors) {
            // v3d crashes on a copy between two attachments of an open pass.
            takes_color = takes_color && !share_a_framebuffer(*color, *each.picture) &&
                          (!resolves || each.picture->format.sized == color->format.sized);
        }
        const Picture* from = source.depth_stencil.picture;
        const Picture* to = destination.depth_stencil.picture;
        const bool takes_rest = from && to && from != to && from->format.sized == to->format.sized;
        return wanted & ((takes_color ? GL_COLOR_BUFFER_BIT : 0) |
                         (takes_rest ? GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT : 0));
    }

    /// From the bound framebuffer, whose pass is likely to be open.
    void blit() {
        const Framebuffer& source = *bound_;
        for (int tries = 0; tries < 8; ++tries) {
            const Framebuffer& destination = dice_.pick(scene_.framebuffers);
            const GLbitfield buffers = blittable(source, destination, some_buffers());
            if (buffers == 0 || destination.samples > 1 || destination.resolves_on_tile) continue;
            const Box from = some_of(source.width, source.height);
            const bool may_scale = source.samples == 1 && !source.resolves_on_tile;
            const Box to = may_scale && dice_.percent(50) ? some_of(destination.width, destination.height) : from;
            glBindFramebuffer(GL_DRAW_FRAMEBUFFER, destination.name);
            if (dice_.percent(20) && destination.name != 0) invalidate({GL_COLOR_ATTACHMENT0});
            glBlitFramebuffer(from.x, from.y, from.x + from.width, from.y + from.height, to.x, to.y, to.x + to.width,
                              to.y + to.height, buffers, GL_NEAREST);
            glBindFramebuffer(GL_DRAW_FRAMEBUFFER, source.name);
            return;
        }
    }

    void synchronize() {
        const int way = dice_.below(5);
        if (way == 0) glFlush();
        if (way == 1) glFinish();
        if (way == 2) glMemoryBarrier(dice_.one_of({GL_SHADER_STORAGE_BARRIER_BIT, GL_TEXTURE_FETCH_BARRIER_BIT}));
        if (way < 3) return;
        GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        if (way == 4) glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, GL_TIMEOUT_IGNORED);
        glDeleteSync(fence);
    }

    static bool is_plain_color(const Picture& picture) {
        return picture.target == GL_TEXTURE_2D && picture.format.is_color();
    }

    void upload() {
        const Picture* picture = find_texture(is_plain_color);
        if (!picture) return;
        Format format = picture->format;
        if (format.is_float() && dice_.percent(50)) format.type = GL_FLOAT;
        if (format.sized == GL_RGB565 && dice_.percent(50)) format.type = GL_UNSIGNED_BYTE;
        if (picture->is_mutable && dice_.percent(40)) {
            glTexImage2D(GL_TEXTURE_2D, 0, GLint(format.sized), picture->width, picture->height, 0, format.channels,
                         format.type, dice_.percent(50) ? bytes_.data() : nullptr);
            return;
        }
        const Box box = some_of(picture->width, picture->height);
        const bool is_buffered = dice_.percent(20);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, is_buffered ? buffers_[1] : 0);
        glTexSubImage2D(GL_TEXTURE_2D, 0, box.x, box.y, box.width, box.height, format.channels, format.type,
                        is_buffered ? nullptr : bytes_.data());
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    }

    const Picture* readable() const {
        const bool is_readable = !bound_->colors.empty() && bound_->samples == 1 && !bound_->resolves_on_tile;
        return is_readable ? bound_->colors[0].picture : nullptr;
    }

    void read_back() {
        if (!readable()) return;
        const Box box = some_of(bound_->width, bound_->height);
        const bool is_buffered = dice_.percent(20);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, is_buffered ? buffers_[1] : 0);
        glReadPixels(box.x, box.y, box.width, box.height, GL_RGBA,
                     readable()->format.is_float() ? GL_FLOAT : GL_UNSIGNED_BYTE,
                     is_buffered ? nullptr : bytes_.data());
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    }

    void write_vertices() {
        const int size = dice_.one_of({kVertexBytes, 32});
        const int way = dice_.below(3);
        if (way == 0) glBufferData(GL_ARRAY_BUFFER, kVertexBytes, bytes_.data(), GL_DYNAMIC_DRAW);
        if (way == 1) glBufferSubData(GL_ARRAY_BUFFER, 0, size, bytes_.data());
        if (way < 2) return;
        const GLbitfield hint =
            dice_.one_of({0, GL_MAP_INVALIDATE_RANGE_BIT, GL_MAP_INVALIDATE_BUFFER_BIT, GL_MAP_UNSYNCHRONIZED_BIT});
        glMapBufferRange(GL_ARRAY_BUFFER, 0, size, GL_MAP_WRITE_BIT | hint);
        glUnmapBuffer(GL_ARRAY_BUFFER);
    }

    void copy() {
        const Picture* source = readable();
        const auto suits = [&](const Picture& picture) {
            return is_plain_color(picture) && !share_a_framebuffer(picture, *source) &&
                   picture.format.sized == source->format.sized;
        };
        const Picture* picture = source ? find_texture(suits) : nullptr;
        if (!picture) return;
        const Box box = some_of(std::min(picture->width, bound_->width), std::min(picture->height, bound_->height));
        glCopyTexSubImage2D(GL_TEXTURE_2D, 0, box.x, box.y, box.x, box.y, box.width, box.height);
    }

    void make_mipmaps() {
        const auto has_levels = [](const Picture& picture) { return picture.levels > 1 && picture.format.is_color(); };
        if (const Picture* picture = find_texture(has_levels)) glGenerateMipmap(picture->target);
    }

    void choose_draw_buffers() {
        if (bound_->colors.size() < 2) return;
        std::vector<GLenum> points;
        for (size_t slot = 0; slot < bound_->colors.size(); ++slot) {
            points.push_back(dice_.percent(70) ? GL_COLOR_ATTACHMENT0 + slot : GL_NONE);
        }
        glDrawBuffers(GLsizei(points.size()), points.data());
    }

    void reattach() {
        if (bound_->name != 0 && !bound_->colors.empty()) scene_.reattach(*bound_);
    }

    Dice dice_;
    RandomScene scene_;
    Framebuffer* bound_ = nullptr;
    std::vector<char> bytes_ = std::vector<char>(kLargestPictureBytes);
    GLuint buffers_[2] = {};  ///< Vertices, and pixels.
    GLuint flat_ = program_with("", "uv.xxyy");
    GLuint sample_2d_ = program_with("uniform highp sampler2D source;", "texture(source, uv)");
    GLuint sample_array_ = program_with("uniform highp sampler2DArray source;", "texture(source, uv.xyx)");
    GLuint sample_cube_ = program_with("uniform highp samplerCube source;", "texture(source, uv.xyx)");
};

}  // namespace

PATIENT(at_random) {
    RandomProgram random;
    glClear(GL_COLOR_BUFFER_BIT);
    kit.run([&](int frame) {
        // The first frame only shows the doctor that swaps, and not read-backs, are what ends one.
        for (int step = 0; frame > 0 && step < kStepsPerFrame; ++step) random.step();
    });
}

}  // namespace patient
