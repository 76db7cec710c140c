#pragma once

#include "state/step.h"

/// What calls do to the pixels of textures, renderbuffers and surfaces.
namespace kachel::doctor {

/// The index into `TextureUnit::textures`. A cube's face stands for the cube.
int texture_slot(GLenum target);
/// The layer that a target names: a cube's face, or else 0.
int face_of(GLenum target);

/// Replaces all of a storage with one level, or with a chain of them that is immutable.
struct Allocation {
    const GlFormat& format;
    Size size;
    int layers = 1;
    int levels = 1;
    int samples = 1;
};
void allocate(Step& step, Storage& storage, const Allocation& allocation);
/// Others may now read and write it unseen.
void share_storage(ProcessState& process, Storage& storage);
/// Tells the observers of a transfer, and marks its destination as defined.
void transfer(Step& step, Transfer::Kind kind, Storage& storage, int level, int layer, int layers, Rect area,
              const Image& source = {});

/// Empty for an enum that names none.
Aspects aspects_named(GLenum attachment);
inline Framebuffer& bound_framebuffer(const Context& gl, GLenum target) {
    return target == GL_READ_FRAMEBUFFER ? *gl.read_framebuffer : *gl.draw_framebuffer;
}
void detach_from_bound_framebuffers(Step& step, const std::shared_ptr<Storage>& storage);

/// Fills in what the attachments hold.
void find_contents(const Framebuffer& framebuffer, Command& command);
void set_contents(const Framebuffer& framebuffer, const Target& target, Aspects aspects, const Contents& contents);

/// Starts an event on the draw or the read framebuffer.
template <class E>
E command_on(const Step& step, const Framebuffer& framebuffer) {
    auto command = step.event<E>();
    command.target = step.process.target(framebuffer);
    command.area = Rect::covering(command.target->size);
    find_contents(framebuffer, command);
    return command;
}

/// The channels that a write mask must have to leave nothing of a pixel.
inline int channels_of(const Image& image) {
    return (1 << image.format->channels) - 1;
}

}  // namespace kachel::doctor
