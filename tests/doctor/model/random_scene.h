#pragma once

#include <deque>
#include <vector>

#include "dice.h"
#include "kit.h"

namespace patient {

struct Format {
    GLenum sized, channels, type;

    bool has_depth() const { return channels == GL_DEPTH_COMPONENT || channels == GL_DEPTH_STENCIL; }
    bool has_stencil() const { return channels == GL_STENCIL_INDEX || channels == GL_DEPTH_STENCIL; }
    bool is_color() const { return !has_depth() && !has_stencil(); }
    bool is_float() const { return type == GL_HALF_FLOAT; }
};

/// A texture or a renderbuffer, or with no name a part of the pbuffer.
struct Picture {
    GLuint name = 0;
    GLenum target = GL_RENDERBUFFER;
    Format format{};
    int width = 0;
    int height = 0;
    int levels = 1;
    int samples = 1;
    bool is_mutable = false;
    bool resolves_on_tile = false;
};

struct Attachment {
    const Picture* picture = nullptr;
    int level = 0;
    int layer = 0;
};

struct Framebuffer {
    GLuint name = 0;
    int width = 0;
    int height = 0;
    int samples = 1;
    bool resolves_on_tile = false;
    std::vector<Attachment> colors;
    Attachment depth_stencil;

    bool holds(const Picture& picture) const;
};

/// Framebuffers of many kinds, which share some of their attachments. The first is the pbuffer's.
class RandomScene {
public:
    RandomScene(Dice& dice, bool has_on_tile_msaa);

    /// Puts another picture in one of the bound framebuffer's colour attachments.
    void reattach(Framebuffer& framebuffer);

    std::deque<Picture> pictures;
    std::vector<Framebuffer> framebuffers;

private:
    void add_framebuffer(bool has_on_tile_msaa);
    Attachment attach(const Framebuffer& framebuffer, int color_slot);
    const Picture& picture_for(const Framebuffer& framebuffer, bool is_color);
    static void allocate(Picture& picture);

    Dice& dice_;
    Picture surface_color_, surface_depth_stencil_;
};

}  // namespace patient
