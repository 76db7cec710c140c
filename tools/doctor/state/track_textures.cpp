#include <algorithm>

#include "state/storage_changes.h"

namespace kachel::doctor {
namespace {

std::shared_ptr<Storage>& binding(ContextState& gl, GLenum target) {
    return gl.texture_units[gl.active_unit].textures[texture_slot(target)];
}

/// By the call's first argument. The default texture gets an object when it is first changed.
Storage& bound_texture(Step& step) {
    const GLenum target = step.call.u32(0);
    std::shared_ptr<Storage>& texture = binding(step.gl, target);
    if (!texture) {
        texture = step.process.make<Storage>(Object::Kind::Texture, 0, step.origin, step.gl.id);
        texture->target = texture_slot(target) == texture_slot(GL_TEXTURE_CUBE_MAP) ? GL_TEXTURE_CUBE_MAP : target;
    }
    return *texture;
}

void bind_texture(Step& step) {
    const auto texture = step.object(step.gl.shared->textures, Object::Kind::Texture, step.call.u32(1));
    if (texture && texture->target == 0) {
        texture->target = step.call.u32(0);
        if (texture->target == GL_TEXTURE_EXTERNAL_OES) texture->sampling.min_filter = GL_LINEAR;
    }
    step.set(binding(step.gl, step.call.u32(0)), texture);
}

Size size_at(const Step& step, int word) {
    return bounded(Size{step.call.i32(word), step.call.i32(word + 1)});
}

void allocate_immutable(Step& step, int levels, int samples, int layers) {
    Storage& texture = bound_texture(step);
    texture.is_immutable = true;
    allocate(step, texture,
             {format_of(step.call.u32(2)), size_at(step, 3), texture.target == GL_TEXTURE_CUBE_MAP ? 6 : layers, levels,
              samples});
    // Another API has the same memory.
    if (step.call.call == Call::glTexStorageMem2DEXT || step.call.call == Call::glTexStorageMem3DEXT)
        share_storage(step.process, texture);
}

/// `glTexImage*` and the like, which begin with the target and the level.
void specify_level(Step& step, const GlFormat& format, Size size, int layers, bool has_data, const Image& source = {}) {
    Storage& texture = bound_texture(step);
    const int level = std::clamp(step.call.i32(1), 0, Storage::kMaxLevels - 1);
    const Storage::Level wanted{size,
                                texture.target == GL_TEXTURE_CUBE_MAP ? 6 : std::clamp(layers, 1, Storage::kMaxLayers)};
    if (size_t(level) >= texture.levels.size()) texture.levels.resize(level + 1);
    Storage::Level& present = texture.levels[level];
    if (texture.format != &format || present.size != size || present.layers != wanted.layers || texture.is_external) {
        present = wanted;
        texture.format = &format;
        texture.is_external = false;
        step.process.outdate_targets();
        ++step.process.creations;
    }
    if (level == 0) texture.allocated = step.origin;
    const int face = face_of(step.call.u32(0));
    transfer(step, Transfer::Kind::Allocate, texture, level, face, layers, Rect::covering(size));
    if (!has_data) return;
    transfer(step, source ? Transfer::Kind::Copy : Transfer::Kind::Upload, texture, level, face, layers,
             Rect::covering(size), source);
}

bool has_data(const Step& step, int word) {
    return step.call.word(word) != 0 || step.gl.unpack_buffer;
}

Image read_image(const Step& step) {
    const Target& target = *step.process.target(*step.gl.read_framebuffer);
    return target.read_slot < 0 ? Image{} : target.images[target.read_slot];
}

/// The sub-image calls, which begin with the target, the level, x and y.
void write_part(Step& step, Transfer::Kind kind, int layer, int layers, int size_word) {
    const Size size = size_at(step, size_word);
    transfer(step, kind, bound_texture(step), step.call.i32(1), layer, layers,
             {step.call.i32(2), step.call.i32(3), size.width, size.height},
             kind == Transfer::Kind::Copy ? read_image(step) : Image{});
}

Storage* storage_named(const Step& step, int word) {
    ShareGroup& shared = *step.gl.shared;
    return find_in(step.call.u32(word + 1) == GL_RENDERBUFFER ? shared.renderbuffers : shared.textures,
                   step.call.u32(word));
}

void copy_image(Step& step) {
    const Record& call = step.call;
    const Storage* source = storage_named(step, 0);
    Storage* destination = storage_named(step, 6);
    if (!source || !destination) return;
    Image from = image_of(*source, call.i32(2), call.i32(5));
    from.layers = call.i32(14);
    transfer(step, Transfer::Kind::Copy, *destination, call.i32(8), call.i32(11), call.i32(14),
             {call.i32(9), call.i32(10), call.i32(12), call.i32(13)}, from);
}

void generate_mipmaps(Step& step) {
    Storage& texture = bound_texture(step);
    auto event = step.event<Transfer>();
    event.kind = Transfer::Kind::Mipmaps;
    event.source = sampled_image_of(texture);
    if (!event.source) return;
    if (!texture.is_immutable) {
        const size_t count = texture.levels.size();
        size_t level = event.source.level;
        for (Storage::Level next = texture.levels[level]; next.size.area() > 1 && int(level) < texture.max_level;) {
            next.size = {std::max(1, next.size.width / 2), std::max(1, next.size.height / 2)};
            if (texture.target == GL_TEXTURE_3D) next.layers = std::max(1, next.layers / 2);
            texture.levels.resize(std::max(texture.levels.size(), ++level + 1));
            texture.levels[level] = next;
        }
        if (texture.levels.size() != count) step.process.outdate_targets();
    }
    event.storage = &texture;
    event.is_complete = true;
    step.process.tell(&Observer::on_transfer, event);
    *texture.last_read = step.origin.ordinal;
    texture.set_all_contents({Contents::State::Defined});
    step.changes_state = true;
}

/// The payload has its size and format, if the driver tells them.
void import_image(Step& step, Storage& storage) {
    const Span<const uint32_t> facts = step.call.payload<uint32_t>();
    if (facts.size() == 3) {
        allocate(step, storage, {format_of(facts[2]), {int(facts[0]), int(facts[1])}});
        --step.process.creations;  // A video player does this in every frame.
    }
    share_storage(step.process, storage);
    step.changes_state = true;
}

/// The value is an integer or a float, in the third argument or in the payload.
float parameter_value(const Record& call) {
    const Call core = core_of(call.call);
    if (core == Call::glTexParameteri || core == Call::glSamplerParameteri) return float(call.i32(2));
    if (core == Call::glTexParameterf || core == Call::glSamplerParameterf) return call.f32(2);
    if (call.payload_size < 4) return 0;
    const bool is_float = core == Call::glTexParameterfv || core == Call::glSamplerParameterfv;
    return is_float ? call.payload<float>()[0] : float(call.payload<int32_t>()[0]);
}

int whole(float value) {
    return value >= 0 && value < 1e6F ? int(value) : 1'000'000;
}

void set_sampling(Step& step, Sampling& sampling) {
    const float value = parameter_value(step.call);
    switch (step.call.u32(1)) {
        case GL_TEXTURE_MIN_FILTER: return step.set(sampling.min_filter, whole(value));
        case GL_TEXTURE_MAG_FILTER: return step.set(sampling.mag_filter, whole(value));
        case GL_TEXTURE_MAX_ANISOTROPY_EXT: return step.set(sampling.anisotropy, value);
        case GL_TEXTURE_COMPARE_MODE: return step.set(sampling.compares, value != 0);
        default: step.changes_state = true;
    }
}

void set_texture_parameter(Step& step) {
    Storage& texture = bound_texture(step);
    switch (step.call.u32(1)) {
        case GL_TEXTURE_BASE_LEVEL: return step.set(texture.base_level, whole(parameter_value(step.call)));
        case GL_TEXTURE_MAX_LEVEL: return step.set(texture.max_level, whole(parameter_value(step.call)));
        default: set_sampling(step, texture.sampling);
    }
}

void track_images(Handlers& handlers) {
    using Kind = Transfer::Kind;
    handlers.on({Call::glTexStorage2D, Call::glTexStorageAttribs2DEXT, Call::glTexStorageMem2DEXT},
                [](Step& step) { allocate_immutable(step, step.call.i32(1), 1, 1); });
    handlers.on({Call::glTexStorage3D, Call::glTexStorageAttribs3DEXT, Call::glTexStorageMem3DEXT},
                [](Step& step) { allocate_immutable(step, step.call.i32(1), 1, step.call.i32(5)); });
    handlers[Call::glTexStorage2DMultisample] = [](Step& step) { allocate_immutable(step, 1, step.call.i32(1), 1); };
    handlers[Call::glTexStorage3DMultisample] = [](Step& step) {
        allocate_immutable(step, 1, step.call.i32(1), step.call.i32(5));
    };
    handlers[Call::glTexImage2D] = [](Step& step) {
        specify_level(step, format_of(step.call.u32(2), step.call.u32(7)), size_at(step, 3), 1, has_data(step, 8));
    };
    handlers[Call::glTexImage3D] = [](Step& step) {
        specify_level(step, format_of(step.call.u32(2), step.call.u32(8)), size_at(step, 3), step.call.i32(5),
                      has_data(step, 9));
    };
    handlers[Call::glCompressedTexImage2D] = [](Step& step) {
        specify_level(step, format_of(step.call.u32(2)), size_at(step, 3), 1, has_data(step, 7));
    };
    handlers[Call::glCompressedTexImage3D] = [](Step& step) {
        specify_level(step, format_of(step.call.u32(2)), size_at(step, 3), step.call.i32(5), has_data(step, 8));
    };
    handlers[Call::glCopyTexImage2D] = [](Step& step) {
        specify_level(step, format_of(step.call.u32(2)), size_at(step, 5), 1, true, read_image(step));
    };
    handlers.on({Call::glTexSubImage2D, Call::glCompressedTexSubImage2D},
                [](Step& step) { write_part(step, Kind::Upload, face_of(step.call.u32(0)), 1, 4); });
    handlers.on({Call::glTexSubImage3D, Call::glCompressedTexSubImage3D},
                [](Step& step) { write_part(step, Kind::Upload, step.call.i32(4), step.call.i32(7), 5); });
    handlers[Call::glCopyTexSubImage2D] = [](Step& step) {
        write_part(step, Kind::Copy, face_of(step.call.u32(0)), 1, 6);
    };
    handlers[Call::glCopyTexSubImage3D] = [](Step& step) { write_part(step, Kind::Copy, step.call.i32(4), 1, 7); };
    handlers[Call::glCopyImageSubData] = copy_image;
    handlers[Call::glGenerateMipmap] = generate_mipmaps;
    handlers.on({Call::glClearTexImageEXT, Call::glClearTexSubImageEXT}, [](Step& step) {
        if (Storage* texture = find_in(step.gl.shared->textures, step.call.u32(0)))
            texture->set_all_contents({Contents::State::Defined});
    });
    handlers.on({Call::glEGLImageTargetTexture2DOES, Call::glEGLImageTargetTexStorageEXT},
                [](Step& step) { import_image(step, bound_texture(step)); });
    handlers[Call::glEGLImageTargetRenderbufferStorageOES] = [](Step& step) {
        if (step.gl.renderbuffer) import_image(step, *step.gl.renderbuffer);
    };
}

void track_samplers(Handlers& handlers) {
    handlers[Call::glGenSamplers] = [](Step& step) { step.generate(step.gl.shared->samplers, Object::Kind::Sampler); };
    handlers[Call::glDeleteSamplers] = [](Step& step) {
        step.remove(step.gl.shared->samplers, [&](const auto& sampler) {
            for (Context::TextureUnit& unit : step.gl.texture_units) unbind_from(unit.sampler, sampler);
        });
    };
    handlers[Call::glBindSampler] = [](Step& step) {
        step.set(binding_point(step.gl.texture_units, step.call.u32(0)).sampler,
                 step.object(step.gl.shared->samplers, Object::Kind::Sampler, step.call.u32(1)));
    };
    handlers.on({Call::glSamplerParameteri, Call::glSamplerParameterf, Call::glSamplerParameteriv,
                 Call::glSamplerParameterfv, Call::glSamplerParameterIiv, Call::glSamplerParameterIuiv},
                [](Step& step) {
                    if (Sampler* sampler = find_in(step.gl.shared->samplers, step.call.u32(0)))
                        set_sampling(step, sampler->sampling);
                });
}

}  // namespace

void track_textures(Handlers& handlers) {
    handlers[Call::glGenTextures] = [](Step& step) { step.generate(step.gl.shared->textures, Object::Kind::Texture); };
    handlers[Call::glDeleteTextures] = [](Step& step) {
        step.remove(step.gl.shared->textures, [&](const auto& texture) {
            for (Context::TextureUnit& unit : step.gl.texture_units)
                unbind_from(unit.textures[texture_slot(texture->target)], texture);
            for (Context::ImageUnit& unit : step.gl.image_units) unbind_from(unit.texture, texture);
            detach_from_bound_framebuffers(step, texture);
        });
    };
    handlers[Call::glActiveTexture] = [](Step& step) {
        const Context::TextureUnit& unit = binding_point(step.gl.texture_units, step.call.u32(0) - GL_TEXTURE0);
        step.set(step.gl.active_unit, &unit - step.gl.texture_units.data());
    };
    handlers[Call::glBindTexture] = bind_texture;
    handlers[Call::glBindImageTexture] = [](Step& step) {
        binding_point(step.gl.image_units, step.call.u32(0)) = {
            step.object(step.gl.shared->textures, Object::Kind::Texture, step.call.u32(1)), step.call.u32(5)};
        step.changes_state = true;
    };
    handlers.on({Call::glTexParameteri, Call::glTexParameterf, Call::glTexParameteriv, Call::glTexParameterfv,
                 Call::glTexParameterIiv, Call::glTexParameterIuiv},
                set_texture_parameter);
    track_images(handlers);
    track_samplers(handlers);
}

}  // namespace kachel::doctor
