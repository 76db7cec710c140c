#include <cstdlib>
#include <cstring>

#include "base/fail.h"
#include "gpu/gles/programs.h"
#include "gpu/gles/queue.h"
#include "gpu/gles/storage.h"
#include "gpu/validate.h"

namespace kachel::gles {
namespace {

void release(Context& context, const QueryRecord& query) {
    context.gl().DeleteQueries(1, &query.name);
}
void release(Context& context, const FenceRecord& fence) {
    context.gl().DeleteSync(fence.sync);
}

class GlesDevice final : public Device {
public:
    explicit GlesDevice(std::unique_ptr<Context> context)
        : context_(std::move(context)), queue_(*this, *context_, records_) {}

    const Capabilities& capabilities() const override { return context_->driver().capabilities; }
    const Log& log() const override { return context_->log(); }
    Queue& queue() override { return queue_; }

    Result<Buffer> create_buffer(const BufferDesc& desc, Source source) override {
        return create(records_.buffers, {desc, std::move(source)});
    }

    Result<Texture> create_texture(const TextureDesc& desc, Source source) override {
        KACHEL_TRY(validate(desc, capabilities()));
        return create(records_.textures, {desc, std::move(source)});
    }

    Result<Sampler> create_sampler(const SamplerDesc& desc) override { return create(records_.samplers, {desc}); }
    Result<Program> create_program(const ProgramDesc& desc) override { return create(records_.programs, {desc}); }

    Result<Pipeline> create_pipeline(const PipelineDesc& desc) override {
        KACHEL_TRY(validate(desc));
        PipelineRecord pipeline{desc};
        for (const VertexBufferLayout& layout : desc.vertex_buffers) {
            for (const VertexAttribute& attribute : layout.attributes) pipeline.attributes |= 1U << attribute.location;
        }
        const ProgramRecord& program = records_.programs[desc.program];
        for (int location = 0; location < kMaxVertexAttributes; ++location) {
            if (((program.attributes & ~pipeline.attributes) >> location & 1) == 0) continue;
            return invalid("{} reads attribute {}, which the pipeline does not supply", program.desc.vertex.name,
                           location);
        }
        return own(records_.pipelines.add(std::move(pipeline)));
    }

    Result<Target> create_target(const TargetDesc& desc) override {
        KACHEL_ASSERT(!queue_.in_pass(), "targets are created outside a pass");
        KACHEL_TRY(validate(desc, *this));
        KACHEL_ASSIGN(TargetRecord record, plan_target(desc, records_, context_->driver()));
        Target target = own(records_.targets.add(std::move(record)));
        KACHEL_TRY(context_->inside([&] { return queue_.framebuffers().of(target); }));
        return target;
    }

    Result<Query> create_query(QueryType type) override {
        if (type == QueryType::Nanoseconds && !capabilities().timer_queries) {
            return fail(ErrorCode::Unsupported, "this driver has no usable timer queries");
        }
        return own(records_.queries.add({type}));
    }

    Result<HostFramebuffer> import_framebuffer(const HostFramebufferDesc& desc) override {
        if (desc.size.empty() || has_depth(desc.color) || (desc.depth && !has_depth(*desc.depth))) {
            return invalid("a host's framebuffer needs a size, a colour format, and a depth format or none");
        }
        const auto stand_in = [&](Format format, const char* label) {
            TextureRecord texture{{desc.size, format, TextureUsage::Attachment}};
            texture.desc.label = label;
            texture.host_framebuffer = desc.name;
            return own(records_.textures.add(std::move(texture)));
        };
        return HostFramebuffer{stand_in(desc.color, "host colour"),
                               desc.depth ? stand_in(*desc.depth, "host depth") : Texture()};
    }

    TextureDesc describe(TextureHandle texture) const override { return records_.textures[texture].desc; }
    bool suits_tile_msaa(TargetHandle target) const override { return records_.targets[target].suits_tile_msaa; }

    Result<bool> wait(FenceHandle fence, std::chrono::nanoseconds timeout) override {
        return context_->inside([&]() -> Result<bool> {
            const GLenum status =
                context_->gl().ClientWaitSync(records_.fences[fence].sync, GL_SYNC_FLUSH_COMMANDS_BIT, timeout.count());
            KACHEL_TRY(context_->gl().check("waiting for a fence"));
            return status == GL_ALREADY_SIGNALED || status == GL_CONDITION_SATISFIED;
        });
    }

    Result<void> read_buffer(BufferHandle handle, Span<unsigned char> pixels) override {
        const BufferRecord& buffer = records_.buffers[handle];
        const Size size = buffer.image_size;
        const size_t row_bytes = size_t(size.width) * 4;
        if (size.empty() || pixels.size() != size.area() * 4) {
            return invalid("buffer '{}' holds an image of {} bytes, not {}", buffer.desc.label, size.area() * 4,
                           pixels.size());
        }
        return context_->inside([&]() -> Result<void> {
            const Gl& gl = context_->gl();
            context_->state().bind_buffer(BufferUsage::Readback, buffer.name);
            const auto* rows = static_cast<const unsigned char*>(
                gl.MapBufferRange(GL_PIXEL_PACK_BUFFER, 0, GLsizeiptr(pixels.size()), GL_MAP_READ_BIT));
            if (!rows) return fail(ErrorCode::Driver, "the driver cannot map buffer '{}'", buffer.desc.label);
            for (int y = 0; y < size.height; ++y) {
                std::memcpy(&pixels[y * row_bytes],
                            rows + (buffer.image_is_bottom_up ? size.height - 1 - y : y) * row_bytes, row_bytes);
            }
            gl.UnmapBuffer(GL_PIXEL_PACK_BUFFER);
            return gl.check("reading a picture back");
        });
    }

private:
    template <class H>
    Owner<H> own(H handle) {
        return {shared_from_this(), handle};
    }

    template <class Tag, class Record>
    Result<Owner<Handle<Tag>>> create(Registry<Tag, Record>& registry, Record record) {
        KACHEL_TRY(context_->inside([&] {
            Result<void> made = realize(*context_, record);
            if (!made) release(*context_, record);
            return made;
        }));
        return own(registry.add(std::move(record)));
    }

    /// If the context is out of reach, the GL object stays until the context itself goes.
    template <class Tag, class Record>
    void remove(Registry<Tag, Record>& registry, Handle<Tag> handle) {
        if (context_->enter()) {
            release(*context_, registry[handle]);
            context_->leave();
        }
        registry.remove(handle);
    }

    void destroy(BufferHandle buffer) override { remove(records_.buffers, buffer); }
    void destroy(TextureHandle texture) override { remove(records_.textures, texture); }
    void destroy(SamplerHandle sampler) override { remove(records_.samplers, sampler); }
    void destroy(ProgramHandle program) override { remove(records_.programs, program); }
    void destroy(PipelineHandle pipeline) override { records_.pipelines.remove(pipeline); }
    void destroy(QueryHandle query) override { remove(records_.queries, query); }
    void destroy(FenceHandle fence) override { remove(records_.fences, fence); }
    void destroy(TargetHandle target) override {
        if (context_->enter()) {
            queue_.framebuffers().release(target);
            context_->leave();
        }
        records_.targets.remove(target);
    }

    std::unique_ptr<Context> context_;
    Records records_;
    GlesQueue queue_;
};

template <class MakeContext>
Result<std::shared_ptr<Device>> make_device(DeviceOptions options, MakeContext make_context) {
    KACHEL_ASSIGN(options.optimizations, options.optimizations.with_environment());
    if (const char* debug = std::getenv("KACHEL_DEBUG")) options.debug |= std::strcmp(debug, "1") == 0;
    if (!options.log) options.log = [](LogLevel, std::string_view) {};
    KACHEL_ASSIGN(auto context, make_context(options));
    return std::make_shared<GlesDevice>(std::move(context));
}

}  // namespace
}  // namespace kachel::gles

namespace kachel {

Result<std::shared_ptr<Device>> Device::create(DeviceOptions options) {
    return gles::make_device(std::move(options), gles::Context::create);
}

Result<std::shared_ptr<Device>> Device::adopt_current_context(DeviceOptions options) {
    return gles::make_device(std::move(options), gles::Context::adopt_current);
}

}  // namespace kachel
