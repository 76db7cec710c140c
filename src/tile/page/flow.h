#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kachel/base/span.h"
#include "kachel/tile/traffic.h"

/// The layout of a frame's diagram: a row for each transfer, and a lane for each image in memory.
namespace kachel::tile {

struct Transfer {
    enum class Kind { Geometry, Sampled, Load, Store, Resolve, None };

    Kind kind = Kind::None;  ///< `None` is the row of an attachment that stays on the tile.
    uint64_t bytes = 0;
    bool is_waste = false;
    const AttachmentUse* attachment = nullptr;  ///< Null for what shaders read.
    TargetName target;
    size_t lane = 0;
    bool ends_line = false;  ///< No later row uses what it writes.

    bool writes() const { return kind == Kind::Store || kind == Kind::Resolve; }
    bool touches_image() const { return kind != Kind::Geometry && kind != Kind::None; }
};

/// The stretch of a lane beside one pass in which contents wait in memory.
struct Lifeline {
    size_t lane = 0;
    std::optional<size_t> first_row;  ///< Empty if it comes from an earlier pass.
    std::optional<size_t> last_row;   ///< Empty if it goes on to a later one.
};

struct Flow {
    struct Pass {
        std::vector<Transfer> rows;
        std::vector<Lifeline> lifelines;
    };

    std::vector<Pass> passes;
    size_t lanes = 1;
};

/// The flow points into `passes`.
Flow lay_out_flow(Span<const HardwarePass> passes);

/// The loads that were not needed, and the stores that nothing reads.
Traffic waste_of(const HardwarePass& pass);

}  // namespace kachel::tile
