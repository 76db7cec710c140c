#include "gpu/gles/queue.h"

#include "base/fail.h"
#include "gpu/gles/enums.h"
#include "gpu/gles/storage.h"

namespace kachel::gles {

GlesQueue::GlesQueue(Device& device, Context& context, Records& records)
    : device_(device),
      context_(context),
      records_(records),
      gl_(context.gl()),
      state_(context.state()),
      framebuffers_(context, records),
      ring_(context, records) {}

GlesQueue::~GlesQueue() {
    if (phase_ != Phase::Idle) context_.leave();
    if (!context_.enter()) return;
    framebuffers_.release_all();
    ring_.release_all();
    context_.leave();
}

void GlesQueue::expect(Phase phase) const {
    KACHEL_ASSERT(phase_ == phase, phase == Phase::Idle    ? "the last frame has not ended"
                                   : phase == Phase::Frame ? "this command belongs in a frame, outside any pass"
                                                           : "this command belongs in a pass");
}

bool GlesQueue::refuse(Error error) {
    if (!error_) error_ = std::move(error);
    return false;
}

Result<void> GlesQueue::begin_frame() {
    expect(Phase::Idle);
    KACHEL_TRY(context_.enter());
    Result<void> ready = ring_.begin_frame();
    if (ready) {
        phase_ = Phase::Frame;
    } else {
        context_.leave();
    }
    return ready;
}

Result<void> GlesQueue::end_frame() {
    expect(Phase::Frame);
    ring_.end_frame();
    gl_.Flush();
    Result<void> result = gl_.check("drawing a frame");
    if (error_) result = *std::exchange(error_, std::nullopt);
    phase_ = Phase::Idle;
    context_.leave();
    return result;
}

void GlesQueue::write_buffer(BufferHandle buffer, size_t offset, Bytes bytes) {
    expect(Phase::Frame);
    const BufferRecord& record = records_.buffers[buffer];
    if (offset > record.desc.size || bytes.size() > record.desc.size - offset) {
        refuse(invalid("buffer '{}' has {} bytes, too few for {} at offset {}", record.desc.label, record.desc.size,
                       bytes.size(), offset));
        return;
    }
    state_.bind_buffer(record.desc.usage, record.name);
    gl_.BufferSubData(to_gl(record.desc.usage), GLintptr(offset), GLsizeiptr(bytes.size()), bytes.data());
}

void* GlesQueue::map_replacing(BufferHandle buffer, size_t size) {
    expect(Phase::Frame);
    BufferRecord& record = records_.buffers[buffer];
    const GLenum target = to_gl(record.desc.usage);
    state_.bind_buffer(record.desc.usage, record.name);
    record.source = {};
    if (size > record.desc.size) {
        record.desc.size = size + size / 4;  // Room to grow, so that a slowly growing list seldom reallocates.
        gl_.BufferData(target, GLsizeiptr(record.desc.size), nullptr, GL_DYNAMIC_DRAW);
    }
    void* mapping = gl_.MapBufferRange(target, 0, GLsizeiptr(size), GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    if (mapping) return mapping;
    record.desc.size = 0;
    refuse(fail(ErrorCode::Driver, "the driver cannot map {} bytes of buffer '{}'", size, record.desc.label));
    return nullptr;
}

void GlesQueue::unmap(BufferHandle buffer) {
    const BufferRecord& record = records_.buffers[buffer];
    state_.bind_buffer(record.desc.usage, record.name);
    if (gl_.UnmapBuffer(to_gl(record.desc.usage)) == GL_FALSE) {
        refuse(fail(ErrorCode::Driver, "the driver lost the contents of buffer '{}'", record.desc.label));
    }
}

void GlesQueue::write_texture(TextureImage image, Rect area, Bytes pixels) {
    expect(Phase::Frame);
    const TextureRecord& texture = records_.textures[image.texture];
    const TextureDesc& desc = texture.desc;
    if (texture.name == 0 || !desc.has_image(image.level, image.layer) ||
        area.intersection(Rect::covering(desc.size_at(image.level))) != area) {
        refuse(invalid("texture '{}' has no such level, layer or area to write to", desc.label));
    } else if (const size_t needed = area.size().area() * bytes_per_pixel(desc.format); pixels.size() != needed) {
        refuse(invalid("texture '{}': the area takes {} bytes, not {}", desc.label, needed, pixels.size()));
    } else {
        upload(context_, texture, image.level, image.layer, area, pixels.data());
    }
}

void GlesQueue::copy_to_buffer(TextureImage image, BufferHandle buffer) {
    expect(Phase::Frame);
    const TextureRecord& texture = records_.textures[image.texture];
    const TextureDesc& desc = texture.desc;
    BufferRecord& destination = records_.buffers[buffer];
    destination.image_size = {};
    if ((desc.format != Format::RGBA8 && desc.format != Format::SRGB8_A8) ||
        !desc.has_image(image.level, image.layer) || (texture.name == 0 && !texture.host_framebuffer)) {
        refuse(invalid("texture '{}' cannot be read back: that takes a lasting RGBA8 or SRGB8_A8 image with one sample",
                       desc.label));
        return;
    }
    const Size size = desc.size_at(image.level);
    if (destination.desc.usage != BufferUsage::Readback || destination.desc.size < size.area() * 4) {
        refuse(invalid("buffer '{}' is not a read-back buffer of {} bytes", destination.desc.label, size.area() * 4));
        return;
    }
    destination.image_size = size;
    destination.image_is_bottom_up = texture.host_framebuffer.has_value();
    framebuffers_.bind_for_reading(image);
    state_.bind_buffer(BufferUsage::Readback, destination.name);
    gl_.ReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    framebuffers_.finish_reading(image);
}

Fence GlesQueue::insert_fence() {
    expect(Phase::Frame);
    return {device_.shared_from_this(), records_.fences.add({gl_.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)})};
}

BufferRange GlesQueue::push_uniform_bytes(Bytes bytes) {
    KACHEL_ASSERT(phase_ != Phase::Idle, "uniforms are pushed inside a frame");
    const Result<BufferRange> range = ring_.push(bytes);
    if (range) return *range;
    refuse(range.error());
    return {};
}

void GlesQueue::begin_query(QueryHandle query) {
    KACHEL_ASSERT(phase_ != Phase::Idle, "a query begins inside a frame");
    QueryRecord& record = records_.queries[query];
    if (record.name == 0) gl_.GenQueries(1, &record.name);
    record.ended = false;
    gl_.BeginQuery(to_gl(record.type), record.name);
}

void GlesQueue::end_query(QueryHandle query) {
    QueryRecord& record = records_.queries[query];
    KACHEL_ASSERT(phase_ != Phase::Idle && record.name != 0 && !record.ended, "the query has not begun in this frame");
    gl_.EndQuery(to_gl(record.type));
    record.ended = true;
}

std::optional<uint64_t> GlesQueue::query_result(QueryHandle query) {
    const QueryRecord& record = records_.queries[query];
    if (!record.ended || !context_.enter()) return {};
    std::optional<uint64_t> result;
    GLuint word = 0;
    gl_.GetQueryObjectuiv(record.name, GL_QUERY_RESULT_AVAILABLE, &word);
    if (word != 0 && record.type == QueryType::Nanoseconds) {
        GLuint64 nanoseconds = 0;
        gl_.GetQueryObjectui64vEXT(record.name, GL_QUERY_RESULT, &nanoseconds);
        result = nanoseconds;
    } else if (word != 0) {
        gl_.GetQueryObjectuiv(record.name, GL_QUERY_RESULT, &word);
        result = word;
    }
    context_.leave();
    return result;
}

}  // namespace kachel::gles
