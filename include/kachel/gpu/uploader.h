#pragma once

#include <chrono>

#include "kachel/base/result.h"
#include "kachel/gpu/resources.h"
#include "kachel/gpu/source.h"

namespace kachel {

/// Makes the resources that can be large: a `Device` at once, an `Uploader` without holding up a frame.
class ResourceMaker {
public:
    virtual ~ResourceMaker() = default;

    virtual Result<Buffer> create_buffer(const BufferDesc& desc, Source source = {}) = 0;
    /// `source` has the levels in order, each with all its layers and no padding. If it has only the first level,
    /// the others are generated.
    virtual Result<Texture> create_texture(const TextureDesc& desc, Source source = {}) = 0;
};

/// For one worker thread. It uploads on a shared context, or where the driver cannot be trusted with one, leaves the
/// work to `advance`. Either way, do not use a resource before `has_finished` says so.
class Uploader : public ResourceMaker {
public:
    /// Stands for all that has been created so far.
    virtual uint64_t ticket() const = 0;
    virtual bool has_finished(uint64_t ticket) const = 0;
    /// Call it in each frame, outside a pass, from any thread.
    virtual Result<void> advance(std::chrono::nanoseconds budget) = 0;
};

}  // namespace kachel
