#pragma once

#include "gpu/vulkan/gpu.h"

namespace kachel::vulkan {

inline constexpr size_t kFramesInFlight = 3;

/// A window's part in the frames of its queue. Waiting for the screen happens outside the device's lock.
class Presenter {
public:
    virtual ~Presenter() = default;

    virtual Result<void> take_image() = 0;
    /// With the lock, as the frame starts.
    virtual Result<void> begin(VkCommandBuffer commands) = 0;
    /// With the lock, as the frame is submitted. There is a semaphore to signal only if it is to be shown.
    virtual Context::Semaphores finish(bool has_succeeded) = 0;
    virtual Result<void> show() = 0;
};

/// Records a frame, and submits it at its end. Frames, transfers and queries are in queue.cpp; passes in
/// queue_pass.cpp; draws in queue_draw.cpp.
class VulkanQueue final : public CheckedQueue {
public:
    /// The device's own.
    VulkanQueue(Device& device, Gpu& gpu) : device_(device), gpu_(gpu), records_(gpu.records()) {}
    /// Another, which keeps the device alive, and draws to a window if there is a presenter.
    VulkanQueue(Device& device, Gpu& gpu, Presenter* presenter);
    VulkanQueue(const VulkanQueue&) = delete;
    VulkanQueue& operator=(const VulkanQueue&) = delete;
    ~VulkanQueue() override;

    Result<void> begin_frame() override;
    Result<void> end_frame() override;
    void leave_thread() override {}

    void write_buffer(BufferHandle buffer, size_t offset, Bytes bytes) override;
    void* map_replacing(BufferHandle buffer, size_t size) override;
    void unmap(BufferHandle /*buffer*/) override {}
    void write_texture(TextureImage image, Rect area, Bytes pixels) override;
    void copy_to_buffer(TextureImage image, BufferHandle buffer) override;
    Fence insert_fence() override;
    BufferRange push_uniform_bytes(Bytes bytes) override;

    void begin_pass(TargetHandle target, const PassOps& ops) override;
    void begin_step(const PassStep& step) override;
    void end_pass() override;

    void set_viewport(Rect viewport) override;
    void set_scissor(Rect scissor) override;
    void set_pipeline(PipelineHandle pipeline) override;
    void set_bind_group(int index, const BindGroup& group) override;
    void set_vertex_buffer(int index, BufferHandle buffer, size_t offset) override;
    void set_index_buffer(BufferHandle buffer, IndexType type) override;
    void draw(const Draw& draw) override { record({&draw, 1}, false); }
    void draw_indexed(const Draw& draw) override { record({&draw, 1}, true); }
    void multi_draw_indexed(Span<const Draw> draws) override { record(draws, true); }

    void begin_query(QueryHandle query) override;
    void end_query(QueryHandle query) override;
    std::optional<uint64_t> query_result(QueryHandle query) override;

private:
    struct Frame {
        CommandList commands;
        Ring ring;
        Owned<VkFence> fence;
        Serial serial = 0;  ///< 0 unless it is in flight.
    };

    struct OpenPass {
        TargetHandle target;
        PassOps ops;
        VkRenderPass render_pass = VK_NULL_HANDLE;  ///< Null if the pass was refused.
        uint64_t signature = 0;
        Size size;
        Rect area;
        bool starts_a_part = false;  ///< Of the command list, so that a barrier can still be put before it.
    };

    /// What the caller has set in this step.
    struct Bindings {
        PipelineHandle pipeline;
        std::array<BindGroup, kMaxBindGroups> groups;
        VertexBuffers vertex_buffers;
        BufferHandle index_buffer;
        IndexType index_type = IndexType::Uint16;
    };

    /// What the command buffer has been told in this step.
    struct Recorded {
        PipelineHandle pipeline;
        ProgramHandle program;
        std::array<bool, kMaxBindGroups> groups{};
        std::array<VkBuffer, kMaxVertexBuffers> vertex_buffers{};
        std::array<VkDeviceSize, kMaxVertexBuffers> vertex_offsets{};
        bool indices = false;
    };

    Frame& frame() { return frames_[frame_]; }
    Frame& next_frame() { return frames_[(frame_ + 1) % frames_.size()]; }
    VkCommandBuffer commands() { return frame().commands.current(); }
    const Api& vk() const { return context_->vk(); }

    Result<void> wait_for_next_frame();
    Result<void> open_frame();
    void drop_frames();
    Result<BufferRange> stage(Bytes bytes) { return frame().ring.push(gpu_, bytes, bytes.size()); }
    void close_open_query();

    bool check_target(const TargetRecord& target);
    bool make_room_for_barriers();

    void record(Span<const Draw> draws, bool indexed);
    bool bind_pipeline(PipelineRecord& pipeline, const ProgramRecord& program);
    bool bind_group(const ProgramRecord& program, int index);
    bool check_texture(const ProgramRecord& program, const ProgramInput& input);
    bool show_to_vertices(const ProgramRecord& program, TextureRecord& texture);
    void bind_vertices(const PipelineDesc& pipeline, uint32_t first_instance);

    Device& device_;
    std::shared_ptr<Device> keeps_device_;
    Gpu& gpu_;
    Records& records_;
    Presenter* presenter_ = nullptr;
    std::shared_ptr<Context> context_;  ///< That of the frames, which may be one that was lost.
    uint64_t generation_ = 0;
    std::array<Frame, kFramesInFlight> frames_;
    size_t frame_ = 0;

    OpenPass pass_;
    PassStep step_;
    Bindings bound_;
    Recorded recorded_;
    bool has_viewport_ = false;
    bool caches_state_ = true;
    /// A query of samples cannot outlast the pass or the command buffer in which it began.
    VkQueryPool open_samples_query_ = VK_NULL_HANDLE;
    bool query_began_in_pass_ = false;
};

}  // namespace kachel::vulkan
