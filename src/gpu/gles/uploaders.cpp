#include "gpu/gles/uploaders.h"

#include <deque>
#include <variant>

#include "base/fail.h"
#include "gpu/gles/enums.h"
#include "gpu/gles/storage.h"
#include "gpu/validate.h"

namespace kachel::gles {
namespace {

constexpr size_t kSliceBytes = 256 << 10;
/// A driver may take data at once and copy it later, so the clock alone is no limit. This assumes 1 GB/s.
constexpr std::chrono::nanoseconds kLeastSliceTime{kSliceBytes};

// GL keeps a deleted object for as long as any context has it bound.
void unbind(Context& context, const BufferRecord& buffer) {
    context.state().bind_buffer(buffer.desc.usage, 0);
}
void unbind(Context& context, const TextureRecord& texture) {
    context.state().edit_texture(to_gl(texture.desc.type), 0);
}

/// `Derived::make(registry, record)` does the work.
template <class Derived>
class UploaderBase : public Uploader {
public:
    UploaderBase(Device& device, ShareGroup& group) : device_(device.shared_from_this()), group_(group) {}

    Result<Buffer> create_buffer(const BufferDesc& desc, Source source) override {
        return static_cast<Derived*>(this)->make(group_.records().buffers, BufferRecord{desc, std::move(source)});
    }
    Result<Texture> create_texture(const TextureDesc& desc, Source source) override {
        KACHEL_TRY(validate(desc, device_->capabilities()));
        return static_cast<Derived*>(this)->make(group_.records().textures, TextureRecord{desc, std::move(source)});
    }

protected:
    std::shared_ptr<Device> device_;
    ShareGroup& group_;
};

/// Holds the lock only to start and to hand over. It waits for its own fence, so nobody else has to.
class SharedContextUploader final : public UploaderBase<SharedContextUploader> {
public:
    SharedContextUploader(Device& device, ShareGroup& group)
        : UploaderBase(device, group), context_(group.add_context(nullptr)) {}
    ~SharedContextUploader() override { group_.remove_context(std::move(context_)); }

    uint64_t ticket() const override { return 0; }
    bool has_finished(uint64_t /*ticket*/) const override { return true; }
    Result<void> advance(std::chrono::nanoseconds /*budget*/) override { return {}; }

    template <class Tag, class Record>
    Result<Owner<Handle<Tag>>> make(Registry<Tag, Record>& registry, const Record& wanted) {
        return group_.with_retry([&]() -> Result<Owner<Handle<Tag>>> {
            KACHEL_TRY(group_.enter(*context_));
            context_->hold();
            group_.leave();

            Record record = wanted;
            Result<void> made = realize(*context_, record);
            unbind(*context_, record);
            if (made) made = finish();
            if (!made && context_->was_reset()) made = ShareGroup::loss();
            if (!made) release(*context_, record);
            context_->unbind();
            KACHEL_TRY(made);

            const std::lock_guard lock(group_);
            if (!context_->is_of(group_.generation())) return ShareGroup::loss();
            group_.note_changed();
            return Owner<Handle<Tag>>(device_, registry.add(std::move(record)));
        });
    }

private:
    Result<void> finish() const {
        const Gl& gl = context_->gl();
        GLsync fence = gl.submit();
        const GLenum status = gl.ClientWaitSync(fence, 0, kHungGpuNanoseconds);
        gl.DeleteSync(fence);
        if (status == GL_TIMEOUT_EXPIRED) return fail(ErrorCode::Driver, "the GPU did not finish an upload");
        return gl.check("waiting for an upload");
    }

    std::unique_ptr<Context> context_;
};

/// The worker only fetches the contents. The GL calls are made by whoever draws.
class SlicedUploader final : public UploaderBase<SlicedUploader> {
public:
    using UploaderBase::UploaderBase;

    uint64_t ticket() const override { return submitted_; }
    bool has_finished(uint64_t ticket) const override { return finished_ >= ticket; }

    template <class Tag, class Record>
    Result<Owner<Handle<Tag>>> make(Registry<Tag, Record>& registry, Record record) {
        Blob contents = record.source.fetch();
        KACHEL_TRY(check_contents(record, contents.bytes));
        const std::lock_guard lock(group_);
        const Handle<Tag> handle = registry.add(std::move(record));
        pending_.push_back({handle, std::move(contents)});
        ++submitted_;
        return Owner<Handle<Tag>>(device_, handle);
    }

    Result<void> advance(std::chrono::nanoseconds budget) override {
        const auto deadline = std::chrono::steady_clock::now() + budget;
        return group_.inside([&](Context& context) -> Result<void> {
            for (int64_t slices = 1; !pending_.empty(); ++slices) {
                Pending& next = pending_.front();
                const auto* buffer = std::get_if<BufferHandle>(&next.handle);
                KACHEL_ASSIGN(const bool done, buffer ? step(context, group_.records().buffers, *buffer, next)
                                                      : step(context, group_.records().textures,
                                                             std::get<TextureHandle>(next.handle), next));
                if (done) {
                    pending_.pop_front();
                    ++finished_;
                }
                if (slices * kLeastSliceTime >= budget || std::chrono::steady_clock::now() >= deadline) break;
            }
            return {};
        });
    }

private:
    struct Pending {
        std::variant<BufferHandle, TextureHandle> handle;
        Blob contents;
        size_t offset = 0;
    };

    /// A recovery in between has filled the whole resource, and filling the rest again does no harm.
    template <class Tag, class Record>
    Result<bool> step(Context& context, Registry<Tag, Record>& registry, Handle<Tag> handle, Pending& pending) {
        if (!registry.contains(handle)) return true;
        Record& record = registry[handle];
        const Bytes contents = pending.contents.bytes;
        group_.note_created();
        if (const Result<void> allocated = record.name == 0 ? allocate(context, record) : Result<void>(); !allocated) {
            // A name with no storage would be filled in vain, and then drawn. The next frame tries again.
            release(context, record);
            record.name = 0;
            return allocated.error();
        }
        if (pending.offset < contents.size())
            pending.offset = fill(context, record, contents, pending.offset, kSliceBytes);
        return pending.offset == contents.size();
    }

    std::deque<Pending> pending_;
    std::atomic<uint64_t> submitted_{0};
    std::atomic<uint64_t> finished_{0};
};

}  // namespace

std::unique_ptr<Uploader> make_uploader(Device& device, ShareGroup& group) {
    if (group.setup().driver.shared_uploads) return std::make_unique<SharedContextUploader>(device, group);
    return std::make_unique<SlicedUploader>(device, group);
}

}  // namespace kachel::gles
