#pragma once

#include <cstdint>

namespace kachel::doctor {

/// Tells start-up from steady frames. Start-up lasts until a frame makes no program or image, or just as many as the
/// one before. A frame that is followed by a busier one is taken back, since toolkits show a placeholder while they
/// load.
class Startup {
public:
    /// A program that still makes programs and images after this many frames always will.
    static constexpr uint64_t kMaxFrames = 10;

    struct Frame {
        int creations = 0;
        int targets = 0;
    };

    /// Returns how many frames in a row are steady, up to this one.
    uint64_t end_frame(Frame frame);
    /// For when the frames so far turn out not to be the program's. It has had `age` of its own before this one.
    void restart(uint64_t age);

private:
    bool is_young() const { return age_ < kMaxFrames; }

    uint64_t age_ = 0;
    uint64_t steady_frames_ = 0;
    Frame last_;
};

}  // namespace kachel::doctor
