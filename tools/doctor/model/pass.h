#pragma once

#include "kachel/tile/traffic.h"
#include "state/events.h"

namespace kachel::doctor {

/// One hardware pass. `add` gathers what the program did in it, which is the same on any GPU; a driver's model decides
/// which commands share a pass, and fills in the rest.
struct Pass {
    enum class Kind { Draws, Blit, Copy, Mipmap };
    enum class Ending {
        Rebind,      ///< Another target was bound.
        Dependency,  ///< Other work needed its results, or changed its inputs.
        Flush,       ///< By `glFlush`, `glFinish`, a fence, a wait, a query, a barrier or a change of context.
        ReadBack,
        Update,  ///< The CPU wrote to a buffer or a texture that it uses.
        Frame,
        Other,
    };
    /// What the program did to one attachment.
    struct Use {
        uint64_t id = 0;  ///< See `AttachmentUse::use_id`. The report gives it, to the slots of `images`.
    };

    Pass(const Event& event, TargetRef its_target, Kind its_kind = Kind::Draws);

    void add(const Draw& draw);
    void add(const Clear& clear);
    void add(const Invalidate& invalidate);
    void add(const Blit& blit);
    /// Counts each image once.
    void add_input(const Image& image);

    /// As the traffic model takes it.
    PassUse use() const;
    /// A slot for each attached image, so only that of depth for a packed depth-stencil.
    Aspects images() const;
    Aspects planes_of(int slot) const;
    uint64_t sample_bytes(int slot) const;
    uint64_t load_bytes(int slot) const;
    uint64_t store_bytes(int slot) const;

    Kind kind;
    Id context;
    TargetRef target;  ///< That of its first command.
    std::string name;
    Origin first, last;  ///< Of its draws, clears and blits.
    uint32_t draws = 0;
    uint32_t fullscreen_draws = 0;
    bool only_copies = true;  ///< All it does is to copy one input over the whole target, unchanged.
    uint64_t geometry_bytes = 0;
    uint64_t vertices = 0;
    std::vector<Image> inputs;  ///< The render targets that it samples or copies.
    std::array<Use, kSlots> uses;
    Aspects used = 0;            ///< Read, written or cleared.
    Aspects written = 0;         ///< Drawn to or cleared.
    Aspects drawn = 0;           ///< Written by a draw or a blit.
    Aspects read = 0;            ///< By a draw.
    Aspects defined = 0;         ///< Held something when first used.
    Aspects needed = 0;          ///< Of those, the ones whose contents matter: not replaced whole before any other use.
    Aspects replaced = 0;        ///< Replaced whole by their first use, which was not a clear.
    Aspects invalidated = 0;     ///< And not used since.
    Aspects partly_cleared = 0;  ///< Their first use was a scissored or masked clear.
    Rect partly_cleared_area;
    Aspects first_read = 0;     ///< Their first use depends on what they hold.
    Aspects first_cleared = 0;  ///< Their first use was a complete clear.
    Aspects held = 0;           ///< Defined or stale when the pass began, and not invalidated before their first use.
    Aspects with_alpha = 0;     ///< A draw may have written an alpha other than 1.
    Rect viewports;
    bool has_side_effects = false;  ///< A draw may write to a query, a buffer or an image.

    // The driver's decisions. Both halves of a packed depth-stencil move if either bit is set.
    Rect area;
    Aspects cleared = 0;  ///< On the tile, at no cost.
    Aspects loaded = 0;
    Aspects stored = 0;                       ///< Every sample.
    Aspects resolved = 0;                     ///< The samples' average.
    std::array<Image, kSlots> resolved_into;  ///< Where a blit that was folded into the pass puts it.
    Ending ending = Ending::Other;
    Origin ended_by;

    uint64_t pixels = 0;  ///< Of the tiles visited. The report gives it.

private:
    void touch(const Command& command, Aspects reads, Aspects writes, Aspects replaces);
};

class PassObserver {
public:
    virtual ~PassObserver() = default;
    virtual void on_pass(const Pass& pass) = 0;
};

}  // namespace kachel::doctor
