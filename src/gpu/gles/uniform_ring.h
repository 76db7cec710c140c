#pragma once

#include <array>
#include <vector>

#include "gpu/gles/context.h"
#include "gpu/gles/records.h"

namespace kachel::gles {

/// Memory for the uniform blocks of the frames in flight. A frame's part is reused once its fence has passed, and
/// grows when a frame needs more.
class UniformRing {
public:
    UniformRing(Context& context, Records& records) : context_(context), records_(records) {}

    Result<void> begin_frame();
    void end_frame();
    Result<BufferRange> push(Bytes bytes);
    void release_all();

private:
    struct Chunk {
        BufferHandle buffer;
        size_t size = 0;
        unsigned char* mapping = nullptr;  ///< With EXT_buffer_storage.
    };
    struct Frame {
        std::vector<Chunk> chunks;
        GLsync fence = nullptr;
    };

    Result<void> add_chunk(Frame& frame, size_t size);

    Context& context_;
    Records& records_;
    std::array<Frame, 3> frames_;
    size_t frame_ = 0;
    size_t chunk_ = 0;
    size_t offset_ = 0;
};

}  // namespace kachel::gles
