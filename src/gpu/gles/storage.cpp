#include "gpu/gles/storage.h"

#include "base/fail.h"
#include "gpu/gles/enums.h"

namespace kachel::gles {
namespace {

bool has_layers(TextureType type) {
    return type == TextureType::Array || type == TextureType::Volume;
}

Result<void> upload_source(Context& context, const TextureRecord& texture) {
    const TextureDesc& desc = texture.desc;
    const Blob blob = texture.source.fetch();
    size_t all_levels = 0;
    for (int level = 0; level < desc.level_count(); ++level) all_levels += desc.bytes_at(level);
    if (blob.bytes.size() != all_levels && blob.bytes.size() != desc.bytes_at(0)) {
        return invalid("texture '{}': its source has {} bytes; the first level has {}, and all levels {}", desc.label,
                       blob.bytes.size(), desc.bytes_at(0), all_levels);
    }
    const unsigned char* pixels = blob.bytes.data();
    for (int level = 0; pixels != blob.bytes.end(); ++level) {
        for (int layer = 0; layer < desc.layers_at(level); ++layer) {
            upload(context, texture, level, layer, Rect::covering(desc.size_at(level)), pixels);
            pixels += desc.bytes_at(level) / desc.layers_at(level);
        }
    }
    if (blob.bytes.size() != all_levels) context.gl().GenerateMipmap(to_gl(desc.type));
    return {};
}

}  // namespace

Result<void> realize(Context& context, BufferRecord& buffer) {
    const Gl& gl = context.gl();
    BufferDesc& desc = buffer.desc;
    const Blob blob = buffer.source.fetch();
    if (desc.size == 0) desc.size = blob.bytes.size();
    if (buffer.source && blob.bytes.size() != desc.size) {
        return invalid("buffer '{}' has {} bytes, but its source has {}", desc.label, desc.size, blob.bytes.size());
    }
    gl.GenBuffers(1, &buffer.name);
    context.state().bind_buffer(desc.usage, buffer.name);
    const GLenum hint = desc.usage == BufferUsage::Readback ? GL_STREAM_READ
                        : buffer.source                     ? GL_STATIC_DRAW
                                                            : GL_DYNAMIC_DRAW;
    gl.BufferData(to_gl(desc.usage), GLsizeiptr(desc.size), blob.bytes.data(), hint);
    context.label(GL_BUFFER, buffer.name, desc.label);
    return gl.check("making a buffer");
}

Result<void> realize(Context& context, TextureRecord& texture) {
    const Gl& gl = context.gl();
    const TextureDesc& desc = texture.desc;
    if (desc.samples > 1 || desc.usage == TextureUsage::Transient) {
        if (texture.source)
            return invalid("texture '{}' is multisampled or transient, so it takes no source", desc.label);
        return {};
    }
    const GLenum target = to_gl(desc.type);
    const GLenum format = to_gl(desc.format).internal;
    gl.GenTextures(1, &texture.name);
    context.state().edit_texture(target, texture.name);
    if (has_layers(desc.type)) {
        gl.TexStorage3D(target, desc.level_count(), format, desc.size.width, desc.size.height, desc.layers);
    } else {
        gl.TexStorage2D(target, desc.level_count(), format, desc.size.width, desc.size.height);
    }
    context.label(GL_TEXTURE, texture.name, desc.label);
    if (texture.source) KACHEL_TRY(upload_source(context, texture));
    return gl.check("making a texture");
}

Result<void> realize(Context& context, SamplerRecord& sampler) {
    const Gl& gl = context.gl();
    gl.GenSamplers(1, &sampler.name);
    const auto set = [&](GLenum parameter, GLenum value) {
        gl.SamplerParameteri(sampler.name, parameter, GLint(value));
    };
    const Sampling& sampling = sampler.desc.sampling;
    set(GL_TEXTURE_MAG_FILTER, to_gl(sampling.mag, MipFilter::None));
    set(GL_TEXTURE_MIN_FILTER, to_gl(sampling.min, sampling.mip));
    set(GL_TEXTURE_WRAP_S, to_gl(sampling.wrap_u));
    set(GL_TEXTURE_WRAP_T, to_gl(sampling.wrap_v));
    set(GL_TEXTURE_WRAP_R, to_gl(sampling.wrap_v));
    if (sampler.desc.compare) {
        set(GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        set(GL_TEXTURE_COMPARE_FUNC, to_gl(*sampler.desc.compare));
    }
    return gl.check("making a sampler");
}

void release(Context& context, const BufferRecord& buffer) {
    context.state().forget_buffer(buffer.name);
    context.gl().DeleteBuffers(1, &buffer.name);
}

void release(Context& context, const TextureRecord& texture) {
    context.state().forget_texture(texture.name);
    context.gl().DeleteTextures(1, &texture.name);
    const GLuint renderbuffers[] = {texture.renderbuffer, texture.tile_renderbuffer};
    context.gl().DeleteRenderbuffers(2, renderbuffers);
}

void release(Context& context, const SamplerRecord& sampler) {
    context.state().forget_sampler(sampler.name);
    context.gl().DeleteSamplers(1, &sampler.name);
}

void upload(Context& context, const TextureRecord& texture, int level, int layer, Rect area, const void* pixels) {
    const TextureType type = texture.desc.type;
    const GlFormat format = to_gl(texture.desc.format);
    context.state().edit_texture(to_gl(type), texture.name);
    if (has_layers(type)) {
        context.gl().TexSubImage3D(to_gl(type), level, area.x, area.y, layer, area.width, area.height, 1, format.layout,
                                   format.type, pixels);
    } else {
        const GLenum face = type == TextureType::Cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer : GL_TEXTURE_2D;
        context.gl().TexSubImage2D(face, level, area.x, area.y, area.width, area.height, format.layout, format.type,
                                   pixels);
    }
}

}  // namespace kachel::gles
