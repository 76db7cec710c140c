#include "random_scene.h"

#include <algorithm>

namespace patient {
namespace {

constexpr int kFramebuffers = 8;
constexpr int kLayers = 2;
constexpr int kDepthStencilSlot = -1;

constexpr Format kRgba8{GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE};
constexpr Format kD24S8{GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8};
constexpr Format kColorFormats[] = {
    kRgba8,
    kRgba8,
    kRgba8,
    kRgba8,
    {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE},
    {GL_RGB8, GL_RGB, GL_UNSIGNED_BYTE},
    {GL_RGB565, GL_RGB, GL_UNSIGNED_SHORT_5_6_5},
    {GL_RG8, GL_RG, GL_UNSIGNED_BYTE},
    {GL_R8, GL_RED, GL_UNSIGNED_BYTE},
    {GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV},
    {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},
};
constexpr Format kDepthStencilFormats[] = {
    kD24S8,
    kD24S8,
    kD24S8,
    {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT},
    {GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT},
    {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT},
    {GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV},
    {GL_STENCIL_INDEX8, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE},
};

GLenum attachment_point(const Format& format, int color_slot) {
    if (format.is_color()) return GL_COLOR_ATTACHMENT0 + color_slot;
    if (!format.has_stencil()) return GL_DEPTH_ATTACHMENT;
    return format.has_depth() ? GL_DEPTH_STENCIL_ATTACHMENT : GL_STENCIL_ATTACHMENT;
}

}  // namespace

bool Framebuffer::holds(const Picture& picture) const {
    const auto is_it = [&](const Attachment& attachment) { return attachment.picture == &picture; };
    return is_it(depth_stencil) || std::any_of(colors.begin(), colors.end(), is_it);
}

RandomScene::RandomScene(Dice& dice, bool has_on_tile_msaa)
    : dice_(dice),
      surface_color_{0, GL_RENDERBUFFER, kRgba8, kWidth, kHeight},
      surface_depth_stencil_{0, GL_RENDERBUFFER, kD24S8, kWidth, kHeight} {
    framebuffers.push_back({0, kWidth, kHeight, 1, false, {{&surface_color_}}, {&surface_depth_stencil_}});
    while (framebuffers.size() < kFramebuffers) add_framebuffer(has_on_tile_msaa);
}

void RandomScene::add_framebuffer(bool has_on_tile_msaa) {
    Framebuffer framebuffer;
    const bool is_square = dice_.percent(40);
    framebuffer.width = is_square ? 96 : kWidth;
    framebuffer.height = is_square ? 96 : kHeight;
    framebuffer.samples = dice_.percent(25) ? 4 : 1;
    framebuffer.resolves_on_tile = dice_.percent(20) && has_on_tile_msaa && framebuffer.samples == 1;
    glGenFramebuffers(1, &framebuffer.name);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer.name);

    const int colors = dice_.one_of({0, 1, 1, 1, 1, 1, 2, 3});
    for (int slot = 0; slot < colors; ++slot) framebuffer.colors.push_back(attach(framebuffer, slot));
    if (colors == 0 || dice_.percent(70)) framebuffer.depth_stencil = attach(framebuffer, kDepthStencilSlot);
    const GLenum all[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2};
    glDrawBuffers(colors, all);
    require(glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE, "an incomplete framebuffer");
    framebuffers.push_back(framebuffer);
}

void RandomScene::reattach(Framebuffer& framebuffer) {
    const int slot = dice_.below(int(framebuffer.colors.size()));
    framebuffer.colors[slot] = attach(framebuffer, slot);
}

Attachment RandomScene::attach(const Framebuffer& framebuffer, int color_slot) {
    const Picture& picture = picture_for(framebuffer, color_slot != kDepthStencilSlot);
    const Attachment attachment{&picture, picture.width == framebuffer.width ? 0 : 1, dice_.below(kLayers)};
    const GLenum point = attachment_point(picture.format, color_slot);
    if (picture.target == GL_RENDERBUFFER) {
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, picture.name);
    } else if (picture.target == GL_TEXTURE_2D_ARRAY) {
        glFramebufferTextureLayer(GL_FRAMEBUFFER, point, picture.name, attachment.level, attachment.layer);
    } else if (framebuffer.resolves_on_tile) {
        extension<PFNGLFRAMEBUFFERTEXTURE2DMULTISAMPLEEXTPROC>("glFramebufferTexture2DMultisampleEXT")(
            GL_FRAMEBUFFER, point, GL_TEXTURE_2D, picture.name, 0, 4);
    } else {
        const GLenum face = GL_TEXTURE_CUBE_MAP_POSITIVE_X + attachment.layer;
        const GLenum target = picture.target == GL_TEXTURE_CUBE_MAP ? face : picture.target;
        glFramebufferTexture2D(GL_FRAMEBUFFER, point, target, picture.name, attachment.level);
    }
    return attachment;
}

const Picture& RandomScene::picture_for(const Framebuffer& framebuffer, bool is_color) {
    for (const Picture& old : pictures) {
        const bool fits = old.width == framebuffer.width && old.height == framebuffer.height &&
                          old.format.is_color() == is_color && old.resolves_on_tile == framebuffer.resolves_on_tile &&
                          (old.resolves_on_tile || old.samples == framebuffer.samples);
        if (fits && !framebuffer.holds(old) && dice_.percent(20)) return old;
    }
    Picture& picture = pictures.emplace_back();
    picture.format = is_color ? dice_.pick(kColorFormats) : dice_.pick(kDepthStencilFormats);
    picture.width = framebuffer.width;
    picture.height = framebuffer.height;
    picture.samples = framebuffer.samples;
    picture.resolves_on_tile = framebuffer.resolves_on_tile;
    // Mesa takes a stencil texture with samples on the tile for incomplete.
    const bool has_depth_texture = picture.format.has_depth() && !picture.resolves_on_tile;
    const bool can_be_texture = picture.samples == 1 && (!picture.format.has_stencil() || has_depth_texture);
    if (can_be_texture && dice_.percent(is_color ? 85 : 50)) picture.target = GL_TEXTURE_2D;

    if (picture.target == GL_RENDERBUFFER) {
        if (picture.resolves_on_tile) picture.samples = 4;
    } else if (picture.resolves_on_tile || dice_.percent(60)) {
        picture.is_mutable = dice_.percent(50);
    } else {
        const GLenum layered = picture.width == picture.height ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D_ARRAY;
        if (dice_.percent(40)) picture.target = layered;
        picture.levels = dice_.one_of({1, 3, 3, 5});
        const int scale = picture.levels > 1 && dice_.percent(30) ? 2 : 1;  // Then level 1 is the one attached.
        picture.width *= scale;
        picture.height *= scale;
    }
    allocate(picture);
    return picture;
}

void RandomScene::allocate(Picture& picture) {
    const Format& format = picture.format;
    if (picture.target == GL_RENDERBUFFER) {
        picture.name = renderbuffer(format.sized, picture.width, picture.height, picture.samples > 1 ? 4 : 0);
        return;
    }
    glGenTextures(1, &picture.name);
    glBindTexture(picture.target, picture.name);
    glTexParameteri(picture.target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(picture.target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    if (picture.is_mutable) {
        glTexImage2D(GL_TEXTURE_2D, 0, GLint(format.sized), picture.width, picture.height, 0, format.channels,
                     format.type, nullptr);
    } else if (picture.target == GL_TEXTURE_2D_ARRAY) {
        glTexStorage3D(picture.target, picture.levels, format.sized, picture.width, picture.height, kLayers);
    } else {
        glTexStorage2D(picture.target, picture.levels, format.sized, picture.width, picture.height);
    }
}

}  // namespace patient
