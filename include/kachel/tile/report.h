#pragma once

#include <string>
#include <vector>

#include "kachel/tile/traffic.h"

namespace kachel {

/// The frames of a run of any length, in bounded memory. Its sums cover every frame, as it was when it was added.
class FrameLog {
public:
    /// Consecutive frames, summed.
    struct Period {
        uint64_t frames = 0;
        uint64_t startup_frames = 0;
        Traffic bytes;
        uint64_t peak_bytes = 0;  ///< Of its dearest frame.
    };

    /// Numbers the frame. Its thumbnails, if it has any, replace those of the frames before it.
    void add(FrameTraffic frame);
    /// Of the frames so far.
    void mark_all_as_startup();

    uint64_t count() const { return all_.frames; }
    uint64_t startup_count() const { return startup_.frames; }
    uint64_t steady_count() const { return steady_.frames; }

    /// In order: the first 256 and the last 256 (fewer if they have very many passes), and the last with thumbnails.
    /// A frame may be changed in place, until the next `add` moves it.
    std::vector<FrameTraffic>& kept() { return kept_; }
    const std::vector<FrameTraffic>& kept() const { return kept_; }

    /// Of all frames if none is steady.
    Traffic steady_mean() const;
    Traffic startup_total() const { return startup_.bytes; }
    /// At most 512 periods, all but the last of one length.
    const std::vector<Period>& timeline() const { return timeline_; }
    /// One for each rule in the frames' `waste`, averaged over all frames, the dearest first.
    std::vector<Finding> waste_findings() const;

private:
    void keep(FrameTraffic frame);
    void extend_timeline(const Period& frame);
    void count_waste(const Waste& waste);

    std::vector<FrameTraffic> kept_;
    size_t head_ = 0;  ///< `kept_` is the head, then perhaps one frame that stays for its thumbnails, then the tail.
    size_t tail_ = 0;
    size_t head_passes_ = 0;
    size_t tail_passes_ = 0;
    Period all_, startup_, steady_;
    std::vector<Period> timeline_;
    uint64_t period_length_ = 1;
    std::vector<Finding> waste_;  ///< With the bytes of all frames.
};

struct Report {
    std::string gpu;                              ///< The profile's name.
    std::string subject;                          ///< The command, the trace or the scene.
    std::string driver;                           ///< The one that really drew.
    std::string failure;                          ///< A sentence, if the program failed.
    std::vector<std::string> notes;               ///< What a reader must know to trust the figures.
    std::vector<std::string> missing_extensions;  ///< That the profile has and the driver lacks.
    double frames_per_second = 60;                ///< Turns bytes a frame into bytes a second.
    FrameLog frames;
    std::vector<Finding> findings;  ///< Ranked. Those of the engine's frames are `frames.waste_findings()`.
};

/// Version 1 of the format in docs/reports.md.
std::string to_json(const Report& report);

/// The passes of the last frame that drew any, as a table for a terminal.
std::string to_table(const Report& report);

}  // namespace kachel
