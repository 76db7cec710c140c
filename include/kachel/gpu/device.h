#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "kachel/base/log.h"
#include "kachel/gpu/capabilities.h"
#include "kachel/gpu/pipeline.h"
#include "kachel/gpu/queue.h"
#include "kachel/gpu/source.h"

namespace kachel {

struct DeviceOptions {
    Optimizations optimizations;  ///< `KACHEL_DISABLE` takes more away.
    bool debug = false;           ///< Sends the driver's messages to `log`. `KACHEL_DEBUG=1` does too.
    Log log = log_to_stderr;
    std::string egl_library;  ///< Empty: what `KACHEL_EGL_LIBRARY` names, else the system's.
};

/// A GPU's resources. Create them at any time outside a pass.
class Device : public std::enable_shared_from_this<Device> {
public:
    /// A device with its own context, and no window or display.
    static Result<std::shared_ptr<Device>> create(DeviceOptions options = {});
    /// A device inside the application's OpenGL ES 3 context, which must be current now and at every later call.
    /// docs/device.md lists the state that it leaves behind.
    static Result<std::shared_ptr<Device>> adopt_current_context(DeviceOptions options = {});

    virtual ~Device() = default;

    virtual const Capabilities& capabilities() const = 0;
    virtual const Log& log() const = 0;
    virtual Queue& queue() = 0;

    virtual Result<Buffer> create_buffer(const BufferDesc& desc, Source source = {}) = 0;
    /// `source` has the levels in order, each with all its layers and no padding. If it has only the first level,
    /// the others are generated.
    virtual Result<Texture> create_texture(const TextureDesc& desc, Source source = {}) = 0;
    virtual Result<Sampler> create_sampler(const SamplerDesc& desc) = 0;
    /// A compile error names the file and the line.
    virtual Result<Program> create_program(const ProgramDesc& desc) = 0;
    virtual Result<Pipeline> create_pipeline(const PipelineDesc& desc) = 0;
    virtual Result<Target> create_target(const TargetDesc& desc) = 0;
    virtual Result<Query> create_query(QueryType type) = 0;
    virtual Result<HostFramebuffer> import_framebuffer(const HostFramebufferDesc& desc) = 0;

    virtual TextureDesc describe(TextureHandle texture) const = 0;
    /// Whether `Capabilities::tile_msaa` is all that the target needs to keep its samples out of memory.
    virtual bool suits_tile_msaa(TargetHandle target) const = 0;

    /// Whether the GPU has passed the fence. Blocks for at most `timeout`.
    virtual Result<bool> wait(FenceHandle fence, std::chrono::nanoseconds timeout) = 0;
    /// The image that `Queue::copy_to_buffer` copied, top row first. Wait for a fence behind the copy, or this blocks.
    virtual Result<void> read_buffer(BufferHandle buffer, Span<unsigned char> pixels) = 0;

protected:
    template <class H>
    friend class Owner;

    virtual void destroy(BufferHandle buffer) = 0;
    virtual void destroy(TextureHandle texture) = 0;
    virtual void destroy(SamplerHandle sampler) = 0;
    virtual void destroy(ProgramHandle program) = 0;
    virtual void destroy(PipelineHandle pipeline) = 0;
    virtual void destroy(TargetHandle target) = 0;
    virtual void destroy(QueryHandle query) = 0;
    virtual void destroy(FenceHandle fence) = 0;
};

}  // namespace kachel
