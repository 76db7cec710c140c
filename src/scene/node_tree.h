#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "kachel/scene/scene.h"
#include "scene/affine.h"

namespace kachel {

inline constexpr uint32_t kNone = UINT32_MAX;

/// The hierarchy and its transforms. Nothing here recurses, so depth is no limit.
class NodeTree {
public:
    /// Node 0 stands above all that have no parent, and has no id.
    static constexpr uint32_t kTop = 0;

    struct Node {
        Affine local;
        Affine world;
        Transform transform;
        uint32_t generation = 1;
        uint32_t parent = kNone;
        uint32_t first_child = kNone;
        uint32_t next = kNone;
        uint32_t previous = kNone;
        uint32_t depth = 0;
        bool stale = false;     ///< It awaits `update`.
        bool reshaped = false;  ///< More than its position has changed.
        bool visible = true;
        bool shown = true;  ///< It and all above it are visible.
    };

    NodeTree() : nodes_(1) {}

    bool contains(NodeId id) const {
        return id.index != kTop && id.index < nodes_.size() && nodes_[id.index].generation == id.generation;
    }
    uint32_t index_of(NodeId id) const {
        KACHEL_ASSERT(contains(id), "the node id is null, or its node has been removed");
        return id.index;
    }
    uint32_t index_or_top(NodeId id) const { return id ? index_of(id) : kTop; }
    NodeId id_of(uint32_t index) const { return {index, nodes_[index].generation}; }
    size_t capacity() const { return nodes_.size(); }
    const Node& operator[](uint32_t index) const { return nodes_[index]; }

    uint32_t add(uint32_t parent);
    /// Returns the nodes that went.
    std::vector<uint32_t> remove(uint32_t root);
    void set_parent(uint32_t index, uint32_t parent);
    void set_local(uint32_t index, const Transform& transform, const Mat4& matrix);
    void set_position(uint32_t index, Vec3 position) {
        Node& node = nodes_[index];
        node.transform.position = position;
        for (int axis = 0; axis < 3; ++axis) node.local.rows[axis].w = position[axis];
        mark_stale(index);
    }
    void set_visible(uint32_t index, bool visible);
    /// Makes `update` visit the node as if everything about it had changed.
    void touch(uint32_t index) {
        nodes_[index].reshaped = true;
        mark_stale(index);
    }

    /// Calls `visit(index)` for a node and all below it, parents first.
    template <class Visit>
    void walk(uint32_t root, Visit visit) const {
        uint32_t index = root;
        while (true) {
            visit(index);
            if (nodes_[index].first_child != kNone) {
                index = nodes_[index].first_child;
                continue;
            }
            while (index != root && nodes_[index].next == kNone) index = nodes_[index].parent;
            if (index == root) return;
            index = nodes_[index].next;
        }
    }

    bool has_changes() const { return !stale_.empty(); }

    /// Brings the world transforms of changed nodes and their descendants up to date, and calls
    /// `updated(index, node)` once for each.
    template <class Updated>
    void update(Updated updated) {
        const auto higher = [&](uint32_t a, uint32_t b) { return nodes_[a].depth < nodes_[b].depth; };
        if (parents_changed_ && !std::is_sorted(stale_.begin(), stale_.end(), higher))
            std::sort(stale_.begin(), stale_.end(), higher);
        for (const uint32_t root : stale_) {
            if (!nodes_[root].stale) continue;
            walk(root, [&](uint32_t index) {
                Node& node = nodes_[index];
                const Node& parent = nodes_[node.parent];
                node.world = node.parent == kTop ? node.local : parent.world * node.local;
                if (index != root) node.reshaped |= parent.reshaped;
                if (node.reshaped) {
                    node.shown = node.visible && parent.shown;
                    reshaped_.push_back(index);
                }
                node.stale = false;
                updated(index, node);
            });
        }
        for (const uint32_t index : reshaped_) nodes_[index].reshaped = false;
        reshaped_.clear();
        stale_.clear();
        parents_changed_ = false;
    }

private:
    void mark_stale(uint32_t index) {
        Node& node = nodes_[index];
        if (node.stale) return;
        node.stale = true;
        parents_changed_ |= node.first_child != kNone;
        stale_.push_back(index);
    }
    void link(uint32_t index, uint32_t parent);
    void unlink(uint32_t index);

    std::vector<Node> nodes_;
    std::vector<uint32_t> free_;
    std::vector<uint32_t> stale_;
    std::vector<uint32_t> reshaped_;
    bool parents_changed_ = false;  ///< While only leaves are stale, their order does not matter.
};

}  // namespace kachel
