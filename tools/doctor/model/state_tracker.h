#pragma once

#include "model/mesa_driver.h"

namespace kachel::doctor {

/// The part of Mesa that its drivers share: it turns OpenGL ES into a driver's draws, clears, copies and flushes.
class StateTracker final : public Observer {
public:
    StateTracker(MakeDriver make_driver, PassObserver& passes) : make_driver_(make_driver), batches_(passes) {}

    void on_draw(const Draw& draw) override;
    void on_clear(const Clear& clear) override;
    void on_invalidate(const Invalidate& invalidate) override;
    void on_blit(const Blit& blit) override;
    void on_target(const Event& event, const TargetRef& target) override;
    void on_transfer(const Transfer& transfer) override;
    void on_buffer(const BufferAccess& access) override;
    void on_dispatch(const Dispatch& dispatch) override;
    void on_synchronize(const Synchronize& synchronize) override;
    void on_destroy(const Object& object) override;
    void on_destroy_context(const Context& context) override;
    void on_frame_end(const FrameEnd& end) override;
    void on_exit() override;

private:
    struct Client {
        std::unique_ptr<MesaDriver> driver;
        Id share_group = 0;
        TargetRef target;                            ///< Of the draw framebuffer.
        std::unordered_map<Id, CanvasRef> canvases;  ///< By framebuffer.
    };

    /// Makes `event` the cause of what is submitted from now on, and returns its context's driver.
    MesaDriver& begin(const Event& event, Pass::Ending ending, bool is_drawing = false);
    /// For the events that belong to no context.
    void begin_unattributed(Pass::Ending ending);
    CanvasRef canvas_of(const TargetRef& target);
    /// A driver hears of a framebuffer only when a command needs it.
    void validate(const TargetRef& target);
    void gather(const Bindings& bindings);
    void present(const Target& window);
    bool is_shared(const Client& client) const;

    MakeDriver make_driver_;
    Resources resources_;
    Batches batches_;
    std::unordered_map<Id, Client> clients_;  ///< By context.
    Client* client_ = nullptr;                ///< That of the last event.
    Id client_id_ = 0;
    Event last_;
    std::vector<Resource*> inputs_, outputs_;  ///< As `gather` left them.
    uint64_t views_ = 0;
};

}  // namespace kachel::doctor
