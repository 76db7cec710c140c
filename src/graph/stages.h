#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kachel/graph/plan.h"

/// The stages of `plan_graph`, in the order in which it calls them.
namespace kachel::planner {

using Access = Graph::Access;

/// What a pass attaches.
struct Shape {
    Size size;
    int samples = 1;
    std::vector<TargetId> colors;
    std::optional<TargetId> depth;
    std::optional<Rect> area;           ///< Only if it leaves something out.
    bool replaces_some_colors = false;  ///< But not all.
};

/// Checks each pass on its own.
Result<std::vector<Shape>> check_declarations(const Graph& graph);

/// Which contents each pass sees, and which of them matter.
struct Dataflow {
    /// A target's contents between two writes.
    struct Version {
        TargetId target{};
        std::optional<size_t> writer;  ///< None for an import's contents at entry.
        bool needed = false;
        bool exported = false;
    };
    struct Use {
        TargetId target{};
        Access access = Access::Sample;
        std::optional<size_t> input;   ///< The version that it needs, if any.
        std::optional<size_t> output;  ///< The version that it makes, if any.
    };
    struct Pass {
        std::vector<Use> uses;
        bool live = false;
        std::vector<size_t> after;  ///< The live passes that must run first.
    };

    std::vector<Version> versions;  ///< Those of one target are in the order of writing.
    std::vector<Pass> passes;
};

Result<Dataflow> trace_dataflow(const Graph& graph, const std::vector<Shape>& shapes, bool cull);

/// Declared passes that run as one hardware pass.
struct Group {
    Shape shape;
    std::vector<Plan::Step> steps;
};

/// Puts the live passes in an order that visits each target as few times as it can.
Result<std::vector<Group>> schedule(const Graph& graph, const std::vector<Shape>& shapes, const Dataflow& flow,
                                    bool merge);

/// Derives every clear, load, store, discard and resolve.
Result<std::vector<Plan::HardwarePass>> derive_operations(const Graph& graph, const std::vector<Shape>& shapes,
                                                          const Dataflow& flow, const std::vector<Group>& groups,
                                                          bool discard);

/// The rectangle whose tiles a pass visits, given its steps and attachments.
Rect visited_area(const Plan::HardwarePass& pass);

/// Fills in the plan's textures and storage.
void assign_textures(const Graph& graph, Plan& plan, bool alias);

}  // namespace kachel::planner
