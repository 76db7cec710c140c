#pragma once

#include <unordered_map>

#include "model/pass.h"

namespace kachel::doctor {

/// The bytes of any more still count. Only a program that never ends a frame gets here.
inline constexpr size_t kMaxListedPasses = 1 << 14;

/// Prices a process's passes, and gathers them into frames for the report.
class FrameBuilder {
public:
    explicit FrameBuilder(const GpuProfile& profile) : profile_(profile) {}

    /// Also gives the pass its pixels and the ids of its uses.
    void add(Pass& pass);
    void add_thumbnail(const Record& note);
    FrameTraffic finish_frame();

private:
    GpuProfile profile_;
    FrameTraffic frame_;
    std::vector<uint64_t> last_ordinals_;                                        ///< Of each of the frame's passes.
    std::unordered_map<uint64_t, std::shared_ptr<const Thumbnail>> thumbnails_;  ///< By ordinal.
    std::unordered_map<uint64_t, uint32_t> uses_of_image_;
};

}  // namespace kachel::doctor
