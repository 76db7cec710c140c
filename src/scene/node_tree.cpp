#include "scene/node_tree.h"

namespace kachel {

uint32_t NodeTree::add(uint32_t parent) {
    if (free_.empty()) {
        free_.push_back(uint32_t(nodes_.size()));
        nodes_.emplace_back();
    }
    const uint32_t index = free_.back();
    free_.pop_back();
    link(index, parent);
    return index;
}

std::vector<uint32_t> NodeTree::remove(uint32_t root) {
    std::vector<uint32_t> removed;
    walk(root, [&](uint32_t index) { removed.push_back(index); });
    unlink(root);
    for (const uint32_t index : removed) {
        const uint32_t generation = nodes_[index].generation + 1;
        nodes_[index] = {};
        nodes_[index].generation = std::max(generation, 1U);
        free_.push_back(index);
    }
    return removed;
}

void NodeTree::set_parent(uint32_t index, uint32_t parent) {
    walk(index, [&](uint32_t below) { KACHEL_ASSERT(below != parent, "a node cannot go below itself"); });
    unlink(index);
    link(index, parent);
}

void NodeTree::set_local(uint32_t index, const Transform& transform, const Mat4& matrix) {
    nodes_[index].transform = transform;
    nodes_[index].local = Affine::of(matrix);
    touch(index);
}

void NodeTree::set_visible(uint32_t index, bool visible) {
    if (std::exchange(nodes_[index].visible, visible) != visible) touch(index);
}

void NodeTree::link(uint32_t index, uint32_t parent) {
    Node& node = nodes_[index];
    node.parent = parent;
    node.previous = kNone;
    node.next = std::exchange(nodes_[parent].first_child, index);
    if (node.next != kNone) nodes_[node.next].previous = index;
    walk(index, [&](uint32_t below) { nodes_[below].depth = nodes_[nodes_[below].parent].depth + 1; });
    parents_changed_ = true;
    touch(index);
}

void NodeTree::unlink(uint32_t index) {
    const Node& node = nodes_[index];
    (node.previous == kNone ? nodes_[node.parent].first_child : nodes_[node.previous].next) = node.next;
    if (node.next != kNone) nodes_[node.next].previous = node.previous;
}

}  // namespace kachel
