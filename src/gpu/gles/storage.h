#pragma once

#include "gpu/gles/context.h"
#include "gpu/gles/records.h"

/// Buffers, textures and samplers. `realize` makes a record's GL object from its description and source; `release`
/// deletes it, even after `realize` has failed.
namespace kachel::gles {

Result<void> realize(Context& context, BufferRecord& buffer);
Result<void> realize(Context& context, TextureRecord& texture);
Result<void> realize(Context& context, SamplerRecord& sampler);

void release(Context& context, const BufferRecord& buffer);
void release(Context& context, const TextureRecord& texture);
void release(Context& context, const SamplerRecord& sampler);

void upload(Context& context, const TextureRecord& texture, int level, int layer, Rect area, const void* pixels);

}  // namespace kachel::gles
