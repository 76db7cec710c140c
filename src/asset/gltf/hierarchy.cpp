#include "asset/gltf/hierarchy.h"

#include "asset/gltf/limits.h"

namespace kachel::gltf {

Hierarchy::Hierarchy(Json root) : nodes_(root["nodes"]) {
    const size_t count = nodes_.elements().size();
    if (count > kMaxNodes) {
        nodes_.fail("has {} elements; the limit is {}", count, kMaxNodes);
        return;
    }
    parents_.assign(count, kNone);
    model_indices_.assign(count, kNone);
    link_children();
    refuse_cycles();
    if (!root.failed()) take_scene(root);
}

std::optional<uint32_t> Hierarchy::find(uint32_t node) const {
    return model_indices_[node] != kNone ? std::optional(model_indices_[node]) : std::nullopt;
}

std::optional<uint32_t> Hierarchy::find_parent(uint32_t node) const {
    return parents_[node] != kNone ? find(parents_[node]) : std::nullopt;
}

uint32_t Hierarchy::take(uint32_t node) {
    for (uint32_t up = node; up != kNone && model_indices_[up] == kNone; up = parents_[up]) stack_.push_back(up);
    for (; !stack_.empty(); stack_.pop_back()) append(stack_.back());
    return model_indices_[node];
}

void Hierarchy::link_children() {
    for (const Json node : nodes_.elements()) {
        for (const Json index : node["children"].elements()) {
            const Json child = index.element_of(nodes_);
            if (!child) return;
            uint32_t& parent = parents_[child.index()];
            if (parent != kNone) {
                return index.fail("node {} is already a child of node {}; a node has one parent", child.index(),
                                  parent);
            }
            parent = node.index();
        }
    }
}

void Hierarchy::refuse_cycles() const {
    // Climbs from each node, marking the way. Meeting an older mark means that the rest has been checked.
    std::vector<uint32_t> climbed_from(parents_.size(), kNone);
    for (uint32_t start = 0; start < parents_.size(); ++start) {
        uint32_t node = start;
        for (; node != kNone && climbed_from[node] == kNone; node = parents_[node]) climbed_from[node] = start;
        if (node != kNone && climbed_from[node] == start) {
            return nodes_.elements()[parents_[node]]["children"].fail("makes a cycle: node {} is its own ancestor",
                                                                      node);
        }
    }
}

void Hierarchy::take_scene(Json root) {
    const Json scenes = root["scenes"];
    if (!root["scene"] && scenes.elements().empty()) {
        for (uint32_t node = 0; node < parents_.size(); ++node) {
            if (parents_[node] == kNone) take_tree(node);
        }
        return;
    }
    const Json scene = root["scene"] ? root["scene"].element_of(scenes) : scenes.elements()[0];
    for (const Json index : scene["nodes"].elements()) {
        const Json json = index.element_of(nodes_);
        if (!json) return;
        const uint32_t node = json.index();
        if (parents_[node] != kNone) {
            return index.fail("node {} is a child of node {}, so it cannot be a root", node, parents_[node]);
        }
        if (find(node)) return index.fail("node {} is in the scene twice", node);
        take_tree(node);
    }
}

void Hierarchy::take_tree(uint32_t top) {
    stack_.push_back(top);
    while (!stack_.empty()) {
        const uint32_t node = stack_.back();
        stack_.pop_back();
        append(node);
        const Json::Children children = nodes_.elements()[node]["children"].elements();
        for (size_t i = children.size(); i-- > 0;) stack_.push_back(children[i].integer());
    }
}

void Hierarchy::append(uint32_t node) {
    model_indices_[node] = uint32_t(order_.size());
    order_.push_back(node);
}

}  // namespace kachel::gltf
