#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "kachel/gpu/queue.h"

namespace kachel {

/// Names a target of one `Graph`.
enum class TargetId : uint32_t {};

struct GraphTargetDesc {
    std::string name;
    Size size;
    Format format = Format::RGBA8;
    int samples = 1;   ///< With 4, whoever samples or keeps the colour gets the samples' average.
    ClearValue clear;  ///< What a pass finds where it needs no earlier contents.
};

enum class Contents : uint8_t { Undefined, Valid };

struct ImportDesc {
    Contents at_entry = Contents::Valid;  ///< Whether what the texture holds now matters.
    Contents at_exit = Contents::Valid;   ///< Whether anything reads it after the graph.
    int samples = 1;
    ClearValue clear;
};

/// What a pass draws with.
struct PassContext {
    /// The texture that holds a target which the pass has declared that it samples.
    TextureHandle texture(TargetId target) const;

    Queue& queue;
    Span<const TextureHandle> textures;  ///< By target; null where the pass has no right to one.
};

/// Passes, and what each reads and writes. Nobody names a load or a store: `plan_graph` derives them.
///
/// The writers of a target run in the order in which they were added. A reader sees the last write added before it,
/// or what an import holds at entry; failing both, it sees the last write of all.
class Graph {
public:
    enum class Access : uint8_t { Write, Replace, Test, Sample };

    struct Use {
        TargetId target;
        Access access;
    };

    struct Pass {
        /// Draws over what earlier passes left. Colours take the shader's output locations in the order given.
        Pass& writes(TargetId target) { return use(target, Access::Write); }
        /// Draws from the target's clear value on, whatever it held.
        Pass& replaces(TargetId target) { return use(target, Access::Replace); }
        /// Tests against a depth target without changing it.
        Pass& tests(TargetId depth) { return use(depth, Access::Test); }
        /// Reads the target as a texture.
        Pass& samples(TargetId target) { return use(target, Access::Sample); }
        /// Touches no pixel outside `rect`.
        Pass& within(Rect rect);
        /// Runs even if nothing reads its targets: for queries.
        Pass& always_runs();
        Pass& draws(std::function<void(const PassContext&)> function);
        Pass& use(TargetId target, Access access);

        std::string name;
        std::vector<Use> uses;
        std::optional<Rect> area;
        bool has_side_effects = false;
        std::function<void(const PassContext&)> record;
    };

    struct Target {
        GraphTargetDesc desc;
        std::optional<TextureImage> imported;
        Contents at_entry = Contents::Undefined;
        Contents at_exit = Contents::Undefined;
        bool bottom_up = false;
    };

    /// A target that lives only while the graph runs.
    TargetId create(GraphTargetDesc desc);
    /// A texture that outlives the graph: an output, or something kept between frames.
    TargetId import(TextureImage image, const TextureDesc& desc, const ImportDesc& contents = {});
    /// Gives an import another texture with the same description.
    void rebind(TargetId target, TextureImage image);
    Pass& add_pass(std::string name);

    const std::vector<Target>& targets() const { return targets_; }
    const Target& target(TargetId id) const;
    const std::deque<Pass>& passes() const { return passes_; }

private:
    std::vector<Target> targets_;
    std::deque<Pass> passes_;  ///< Adding one leaves references to the others valid.
};

}  // namespace kachel
