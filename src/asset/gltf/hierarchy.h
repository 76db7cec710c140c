#pragma once

#include "asset/gltf/json.h"

namespace kachel::gltf {

/// Which of a file's nodes a model has, and in what order. Nothing here recurses, however deep the tree.
class Hierarchy {
public:
    /// Checks that all the file's nodes form trees, and takes those of the default scene, depth first.
    explicit Hierarchy(Json root);

    /// The file's index of each node of the model. Parents come before their children.
    const std::vector<uint32_t>& order() const { return order_; }
    /// The model's index of one of the file's nodes, if it has been taken.
    std::optional<uint32_t> find(uint32_t node) const;
    /// The model's index of the parent of a node that has been taken.
    std::optional<uint32_t> find_parent(uint32_t node) const;
    /// Takes a node and its ancestors, unless that is done. Returns its index in the model.
    uint32_t take(uint32_t node);

private:
    static constexpr uint32_t kNone = UINT32_MAX;

    void link_children();
    void refuse_cycles() const;
    void take_scene(Json root);
    void take_tree(uint32_t top);
    void append(uint32_t node);

    Json nodes_;
    std::vector<uint32_t> parents_;        ///< By the file's index.
    std::vector<uint32_t> model_indices_;  ///< By the file's index.
    std::vector<uint32_t> order_;
    std::vector<uint32_t> stack_;
};

}  // namespace kachel::gltf
