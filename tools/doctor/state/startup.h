#pragma once

#include <cstdint>

namespace kachel::doctor {

/// Tells start-up from steady frames. Start-up lasts until a frame makes no program or image, or just as many as the
/// one before. A frame that is followed by a busier one is taken back, since toolkits show a placeholder while they
/// load.
class Startup {
public:
    struct Frame {
        int creations = 0;
        int targets = 0;
    };

    /// Returns how many frames in a row are steady, up to this one.
    uint64_t end_frame(Frame frame);
    /// For when the frames so far turn out to be fragments.
    void restart() { *this = {}; }
    bool is_young() const;

private:
    uint64_t age_ = 0;
    uint64_t steady_frames_ = 0;
    Frame last_;
};

}  // namespace kachel::doctor
