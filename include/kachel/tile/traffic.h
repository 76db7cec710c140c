#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kachel/base/rect.h"
#include "kachel/tile/format.h"
#include "kachel/tile/profile.h"

/// The traffic model: passes in, bytes out. It counts uncompressed bytes and reads no hardware counter.
namespace kachel {

/// Bytes between the GPU and memory.
struct Traffic {
    uint64_t load = 0;      ///< Attachments read into tiles.
    uint64_t store = 0;     ///< Attachments written out of tiles, resolves included.
    uint64_t sampled = 0;   ///< Render targets read as textures.
    uint64_t geometry = 0;  ///< The index and vertex bytes that the draws name.

    uint64_t total() const { return load + store + sampled + geometry; }
    Traffic& operator+=(const Traffic& other);
};

/// What happens to one attachment of a pass.
struct AttachmentUse {
    static constexpr int kDepthStencil = kMaxColorAttachments;

    int slot = 0;  ///< A colour attachment's index, or `kDepthStencil`.
    Format format = Format::RGBA8;
    bool load = false;
    bool store = false;    ///< Every sample is written out.
    bool resolve = false;  ///< The samples' average is written out.
    bool unread = false;   ///< Nothing reads what `store` writes.
};

/// A pass as a program submits it.
struct PassUse {
    std::string name;
    Size size;
    Rect area;  ///< What it draws to; the whole target if it clears.
    int samples = 1;
    std::vector<AttachmentUse> attachments;
    bool resolves_by_blit = false;
    uint64_t sampled_bytes = 0;  ///< The whole of each render target that it samples.
    uint64_t geometry_bytes = 0;
};

/// A pass as the GPU runs it.
struct HardwarePass {
    std::string name;
    Size size;
    uint64_t area = 0;  ///< The pixels of the tiles visited.
    int samples = 1;
    std::vector<AttachmentUse> attachments;
    Traffic bytes;
};

/// Bytes that the picture does not need.
struct Finding {
    std::string rule;
    uint64_t bytes_per_frame = 0;
};

struct FrameTraffic {
    std::vector<HardwarePass> passes;
    Traffic bytes;
    std::vector<Finding> findings;
};

FrameTraffic price_frame(const std::vector<PassUse>& passes, const GpuProfile& profile);

}  // namespace kachel
