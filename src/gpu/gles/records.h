#pragma once

#include <optional>
#include <vector>

#include "base/registry.h"
#include "gpu/checked_queue.h"
#include "gpu/gles/gl.h"
#include "kachel/base/dma_buffer.h"
#include "kachel/gpu/pipeline.h"
#include "kachel/gpu/queue.h"
#include "kachel/gpu/source.h"

/// What stands behind each handle: how the resource was made, and its GL name.
namespace kachel::gles {

class Context;

struct BufferRecord {
    BufferDesc desc;
    Source source;
    GLuint name = 0;
    /// Read-back only: the last image copied in.
    Size image_size;
    bool image_is_bottom_up = false;
    bool image_was_lost = false;
};

struct TextureRecord {
    TextureDesc desc;
    Source source;
    GLuint name = 0;  ///< 0 for whatever cannot be sampled.
    // An image that cannot be sampled gets the storage that its targets turn out to need, perhaps none.
    GLuint renderbuffer = 0;
    GLuint tile_renderbuffer = 0;
    std::optional<GLuint> host_framebuffer;
    std::shared_ptr<const DmaBuffer> dma_buffer;
};

struct SamplerRecord {
    SamplerDesc desc;
    GLuint name = 0;
};

struct ProgramRecord {
    /// A block of `PUSHED_UNIFORMS`, as an array of plain uniforms.
    struct PlainBlock {
        ShaderInput input;
        GLint location = -1;
        // Where its values came from.
        uint64_t frame = 0;
        BufferRange range;
    };

    ProgramDesc desc;
    GLuint name = 0;
    std::vector<ShaderInput> blocks;
    std::vector<PlainBlock> plain_blocks;
    std::vector<ShaderInput> textures;
    uint32_t attributes = 0;  ///< A bit for each location that it reads.
};

struct PipelineRecord {
    PipelineDesc desc;
    uint32_t attributes = 0;
};

struct TargetRecord {
    TargetDesc desc;
    Size size;
    std::optional<Format> depth_format;
    std::optional<GLuint> host_framebuffer;
    bool bottom_up = false;  ///< It is, or resolves to, a host's framebuffer.
    bool suits_tile_msaa = true;
    bool on_tile = false;  ///< Multisampled through EXT_multisampled_render_to_texture.
};

struct QueryRecord {
    QueryType type = QueryType::AnySamplesPassed;
    GLuint name = 0;
    bool ended = false;
    Context* context = nullptr;  ///< GL does not share queries.
};

struct FenceRecord {
    GLsync sync = nullptr;  ///< Null after a loss: there is nothing left to wait for.
};

struct Records {
    Registry<BufferTag, BufferRecord> buffers;
    Registry<TextureTag, TextureRecord> textures;
    Registry<SamplerTag, SamplerRecord> samplers;
    Registry<ProgramTag, ProgramRecord> programs;
    Registry<PipelineTag, PipelineRecord> pipelines;
    Registry<TargetTag, TargetRecord> targets;
    Registry<QueryTag, QueryRecord> queries;
    Registry<FenceTag, FenceRecord> fences;
    uint64_t frames = 0;  ///< Begun on any queue.
};

}  // namespace kachel::gles
