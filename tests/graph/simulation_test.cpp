// Runs random plans on a model of tiles and memory, and compares them with what their graphs declare. Contents are
// hashes of all that went into them, so a wrong version of anything changes everything that follows from it.

#include <map>
#include <set>

#include "graph/random_graph.h"
#include "kachel/graph/plan.h"
#include "support/results.h"

namespace kachel::test {
namespace {

using Access = Graph::Access;

constexpr int kColumns = 4;
using Columns = std::array<uint64_t, kColumns>;

uint64_t mix(uint64_t a, uint64_t b) {
    const uint64_t product = (a * 0x9E3779B97F4A7C15 + b + 1) * 0xBF58476D1CE4E5B9;
    return product ^ product >> 29;
}
Columns filled(uint64_t value) {
    return {value, value, value, value};
}
Columns cleared(TargetId target) {
    return filled(mix(1, size_t(target)));
}
Columns at_entry(TargetId target) {
    return filled(mix(2, size_t(target)));
}
bool covers(const std::optional<Rect>& area, int column) {
    return !area || (column >= area->x && column < area->x + area->width);
}
bool is_depth(const Graph& graph, TargetId target) {
    return has_depth(graph.target(target).desc.format);
}
void reset(Columns& columns, TargetId target, const std::optional<Rect>& area) {
    for (int x = 0; x < kColumns; ++x) columns[x] = covers(area, x) ? cleared(target)[x] : columns[x];
}
void draw(Columns& columns, const Columns& fragments, const std::optional<Rect>& area) {
    for (int x = 0; x < kColumns; ++x) columns[x] = covers(area, x) ? mix(columns[x], fragments[x]) : columns[x];
}

/// What a pass's draws produce. It depends on all of each texture, and on the depth at the same place.
Columns fragments_of(const Graph& graph, size_t index, const std::function<Columns(const Graph::Use&)>& read) {
    const Graph::Pass& pass = graph.passes()[index];
    Columns fragments = filled(mix(3, index));
    for (const Graph::Use& use : pass.uses) {
        if (use.access == Access::Sample) {
            for (const uint64_t texel : read(use)) draw(fragments, filled(texel), pass.area);
        } else if (is_depth(graph, use.target)) {
            draw(fragments, read(use), pass.area);
        }
    }
    return fragments;
}

/// The meaning of a graph, as graph.h states it. It knows nothing of order, hardware passes or textures.
class Meaning {
public:
    explicit Meaning(const Graph& graph) : graph_(graph) {}

    Columns fragments(size_t pass) {
        if (const auto known = fragments_.find(pass); known != fragments_.end()) return known->second;
        // Draws see nothing of a replaced depth's past, which may lead to a culled cycle.
        const auto read = [&](const Graph::Use& use) {
            return use.access == Access::Replace ? cleared(use.target) : found(pass, use);
        };
        return fragments_[pass] = fragments_of(graph_, pass, read);
    }
    Columns at_exit(TargetId target) { return before(graph_.passes().size(), target).value(); }

private:
    std::optional<Columns> before(size_t pass, TargetId target) {
        while (pass-- > 0) {
            for (const Graph::Use& use : graph_.passes()[pass].uses) {
                if (use.target != target || use.access == Access::Sample || use.access == Access::Test) continue;
                Columns columns = found(pass, use);
                draw(columns, fragments(pass), graph_.passes()[pass].area);
                return columns;
            }
        }
        if (graph_.target(target).at_entry == Contents::Valid) return at_entry(target);
        return {};
    }

    /// What a pass finds in a target before it draws.
    Columns found(size_t pass, const Graph::Use& use) {
        const std::optional<Rect>& area = graph_.passes()[pass].area;
        if (use.access == Access::Replace && (!area || area->width == kColumns)) return cleared(use.target);
        const std::optional<Columns> earlier = before(pass, use.target);
        if (!earlier && (use.access == Access::Sample || use.access == Access::Test)) return at_exit(use.target);
        Columns columns = earlier.value_or(cleared(use.target));
        if (use.access == Access::Replace) reset(columns, use.target, area);
        return columns;
    }

    const Graph& graph_;
    std::map<size_t, Columns> fragments_;
};

/// A tile GPU that does exactly what a plan says. It knows nothing of versions.
class Machine {
public:
    Machine(const Graph& graph, const Plan& plan, bool discards)
        : graph_(graph), plan_(plan), discards_(discards), memory_(plan.textures.size() + graph.targets().size()) {}

    void run() {
        for (size_t index = 0; index < graph_.targets().size(); ++index) {
            const auto target = TargetId(index);
            if (graph_.target(target).at_entry == Contents::Valid) image(target, false).columns = at_entry(target);
        }
        for (const Plan::HardwarePass& pass : plan_.passes) run(pass);
        for (size_t index = 0; index < graph_.targets().size(); ++index) {
            const auto target = TargetId(index);
            if (graph_.target(target).at_exit != Contents::Valid) continue;
            EXPECT_EQ(read(image(target, false)), meaning_.at_exit(target)) << "t" << index << " at exit";
        }
        for (Image& left : memory_) overwrite(left, {});
        for (size_t pass = 0; pass < graph_.passes().size(); ++pass) {
            const auto culled = std::count(plan_.culled.begin(), plan_.culled.end(), pass);
            EXPECT_EQ(ran_.count(pass) + culled, 1U) << "p" << pass;
            EXPECT_FALSE(culled && graph_.passes()[pass].has_side_effects);
        }
    }

private:
    struct Image {
        std::optional<Columns> columns;
        bool must_be_read = false;
        bool must_not_be_read = false;
        bool is_transient = false;
    };
    using Tiles = std::map<TargetId, Columns>;

    Image& image(TargetId id, bool multisampled) {
        const Graph::Target& target = graph_.target(id);
        if (target.imported && !multisampled) return memory_[plan_.textures.size() + size_t(id)];
        const Plan::Storage& storage = plan_.storage.at(size_t(id));
        const size_t index = (multisampled ? storage.multisampled : storage.single).value();
        const TextureDesc& texture = plan_.textures.at(index);
        EXPECT_TRUE(texture.size == target.desc.size && texture.format == target.desc.format &&
                    (texture.samples > 1) == multisampled);
        memory_[index].is_transient = texture.usage == TextureUsage::Transient;
        return memory_[index];
    }

    static Columns read(Image& image) {
        EXPECT_TRUE(image.columns) << "undefined contents are read";
        EXPECT_FALSE(image.must_not_be_read) << "a store that the plan calls unread is read";
        image.must_be_read = false;
        return image.columns.value_or(Columns{});
    }

    static void overwrite(Image& image, const std::optional<Columns>& columns, bool unread = false) {
        EXPECT_FALSE(image.must_be_read) << "something was stored and never read";
        EXPECT_FALSE(columns && image.is_transient) << "a transient texture is stored";
        image = {columns, columns && !unread, unread, image.is_transient};
    }

    void run(const Plan::HardwarePass& pass) {
        const bool is_whole = pass.area == Rect::covering(pass.size);
        Tiles tiles;
        std::set<const Image*> attached;
        for (const Plan::Attachment& attachment : pass.attachments) {
            const TargetId target = attachment.target;
            Image& memory = image(target, pass.samples > 1);
            tiles[target] = attachment.load == LoadOp::Load ? read(memory) : cleared(target);
            EXPECT_TRUE(attached.insert(&memory).second);
            EXPECT_TRUE(!attachment.resolve || attached.insert(&image(target, false)).second);
            EXPECT_TRUE(is_whole || (attachment.load == LoadOp::Load && !attachment.resolve));
        }
        for (const Plan::Step& step : pass.steps) run(pass, step, attached, tiles);
        for (const Plan::Attachment& attachment : pass.attachments) {
            Image& memory = image(attachment.target, pass.samples > 1);
            const Columns& drawn = tiles[attachment.target];
            EXPECT_FALSE(discards_ && attachment.unread);
            switch (attachment.store) {
                case StoreOp::Store: overwrite(memory, drawn, attachment.unread); break;
                case StoreOp::Discard: overwrite(memory, {}); break;
                case StoreOp::Keep:
                    EXPECT_EQ(memory.columns, drawn) << "what is only kept has been written";
                    memory.must_be_read = discards_;
            }
            if (attachment.resolve) overwrite(image(attachment.target, false), drawn);
        }
    }

    void run(const Plan::HardwarePass& pass, const Plan::Step& step, const std::set<const Image*>& attached,
             Tiles& tiles) {
        ran_.insert(step.pass);
        const Rect area = step.access.area.value_or(pass.area).intersection(pass.area);
        std::vector<TargetId> colors;
        for (const Plan::Attachment& attachment : pass.attachments) {
            const bool depth = is_depth(graph_, attachment.target);
            if (depth ? step.resets_depth : step.resets_color) reset(tiles[attachment.target], attachment.target, area);
            if (!depth && step.access.color) colors.push_back(attachment.target);
        }
        std::vector<TargetId> declared_colors;
        for (const auto [target, access] : graph_.passes()[step.pass].uses) {
            if (access != Access::Sample && !is_depth(graph_, target)) declared_colors.push_back(target);
        }
        EXPECT_EQ(colors, declared_colors) << "outputs reach the wrong attachments";

        const Columns fragments = fragments_of(graph_, step.pass, [&](const Graph::Use& use) {
            if (use.access != Access::Sample)
                return step.access.depth == DepthAccess::None ? Columns{} : tiles.at(use.target);
            EXPECT_EQ(attached.count(&image(use.target, false)), 0U) << "an attachment is sampled";
            return read(image(use.target, false));
        });
        EXPECT_EQ(fragments, meaning_.fragments(step.pass)) << "p" << step.pass << " sees the wrong contents";
        for (auto& [target, columns] : tiles) {
            const bool writes = is_depth(graph_, target) ? step.access.depth == DepthAccess::Write : step.access.color;
            if (writes) draw(columns, fragments, area);
        }
    }

    const Graph& graph_;
    const Plan& plan_;
    bool discards_;
    Meaning meaning_{graph_};
    std::vector<Image> memory_;  ///< The plan's textures, then one for each target in case it is imported.
    std::multiset<size_t> ran_;
};

void simulate(Optimizations optimizations, uint32_t first_seed, uint32_t count) {
    uint32_t planned = 0;
    for (uint32_t seed = first_seed; seed < first_seed + count; ++seed) {
        const Graph graph = random_graph(seed, {kColumns, 2}, [](const TextureDesc&) { return TextureImage{}; });
        const Result<Plan> plan = plan_graph(graph, optimizations);
        if (!plan) {
            ASSERT_TRUE(failed_with(plan, "cycle") || failed_with(plan, "nothing writes") ||
                        failed_with(plan, "cannot be loaded into 4 samples"))
                << "seed " << seed << ": " << plan.error().message;
            continue;
        }
        ++planned;
        Machine(graph, *plan, optimizations.has(Optimization::Discard)).run();
        ASSERT_FALSE(testing::Test::HasFailure()) << "seed " << seed << "\n" << explain(*plan, graph);
    }
    EXPECT_GT(planned, count / 2);
}

TEST(RandomPlans, DoWhatTheirGraphsSayAndStoreNothingInVain) {
    simulate({}, 0, 6000);
}

TEST(RandomPlans, DoSoWithEachOptimizationOff) {
    for (const char* names : {"discard", "pass-culling", "pass-merging", "aliasing", "all"}) {
        SCOPED_TRACE(names);
        simulate(*Optimizations().without(names), 10'000, 1000);
    }
}

}  // namespace
}  // namespace kachel::test
