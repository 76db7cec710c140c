#include <map>
#include <random>

#include "scene_support.h"

namespace kachel::test {
namespace {

/// Edits a scene, and a plain copy of it from which everything can be worked out afresh.
class RandomEdits : public SceneTest, public testing::WithParamInterface<int> {
protected:
    struct Node {
        NodeId id;
        NodeId parent;
        Transform transform;
        bool has_mesh = false;
        bool has_light = false;
        bool visible = true;
    };

    uint32_t below(size_t count) { return uint32_t(random() % count); }
    Vec3 any_vector() { return Vec3{below(200), below(200), below(200)} / 100.0F - 0.995F; }
    Transform any_transform() { return {any_vector(), rotation_about(any_vector(), 1), glm::sign(any_vector())}; }
    Node& any_node() { return std::next(nodes.begin(), below(nodes.size()))->second; }
    NodeId any_parent() { return nodes.empty() || below(4) == 0 ? NodeId() : any_node().id; }

    bool is_within(NodeId id, NodeId root) const {
        return id && (id == root || is_within(nodes.at(id.index).parent, root));
    }
    bool is_shown(NodeId id) const {
        return !id || (nodes.at(id.index).visible && is_shown(nodes.at(id.index).parent));
    }
    Mat4 world(NodeId id) const {
        return id ? world(nodes.at(id.index).parent) * nodes.at(id.index).transform.matrix() : Mat4(1);
    }

    void add() {
        Node node{{}, any_parent(), any_transform(), below(2) == 0, below(4) == 0};
        node.id = node.has_mesh ? add_cube(node.transform, node.parent) : scene.add_node(node.transform, node.parent);
        if (node.has_light) scene.set_light(node.id, {});
        nodes[node.id.index] = node;
    }

    void remove(NodeId root) {
        std::map<uint32_t, Node> left;
        for (const auto& entry : nodes) {
            if (!is_within(entry.second.id, root)) left.insert(entry);
        }
        nodes = std::move(left);
        scene.remove(root);
    }

    void edit() {
        if (nodes.empty() || below(4) == 0) return add();
        Node& node = any_node();
        switch (below(9)) {
            case 0: return remove(node.id);
            case 1: return scene.set_visible(node.id, node.visible = below(3) > 0);
            case 2:
            case 3: return scene.set_transform(node.id, node.transform = any_transform());
            case 4:
            case 5:
                if (const NodeId parent = any_parent(); !is_within(parent, node.id))
                    scene.set_parent(node.id, node.parent = parent);
                return;
            default: return scene.set_position(node.id, node.transform.position = any_vector());
        }
    }

    void check() const {
        constexpr float kTolerance = 1e-3F;
        ASSERT_EQ(scene.subtree().size(), nodes.size());
        Bounds all;
        size_t lights = 0;
        for (const auto& entry : nodes) {
            const Node& node = entry.second;
            const Mat4 matrix = world(node.id);
            for (int column = 0; column < 4; ++column)
                ASSERT_TRUE(is_near(scene.world_matrix(node.id)[column], matrix[column], kTolerance));
            if (node.has_light && is_shown(node.id)) {
                ASSERT_TRUE(is_near(state.lights.at(lights++).position, matrix[3], kTolerance));
            }
            if (!node.has_mesh) continue;

            const auto item = std::find_if(state.items.begin(), state.items.end(),
                                           [&](const SceneState::Item& other) { return other.node == node.id; });
            ASSERT_TRUE(item != state.items.end());
            ASSERT_EQ(item->visible, is_shown(node.id));
            ASSERT_EQ(item->mirrored, glm::dot(glm::cross(Vec3(matrix[0]), Vec3(matrix[1])), Vec3(matrix[2])) < 0);
            Bounds box;
            for (int corner = 0; corner < 8 && item->visible; ++corner)
                box.add(Vec3(matrix * Vec4(cube->bounds().corner(corner), 1)));
            ASSERT_TRUE(is_near(state.boxes.get(item - state.items.begin()), box, kTolerance));
            all.add(box);
        }
        ASSERT_EQ(state.lights.size(), lights);
        ASSERT_TRUE(is_near(scene.bounds(), all, kTolerance));
    }

    std::mt19937 random{uint32_t(GetParam())};
    std::map<uint32_t, Node> nodes;
};

TEST_P(RandomEdits, EveryCommitEqualsAFreshComputation) {
    for (int commit = 0; commit < 200; ++commit) {
        for (uint32_t edits = below(10); edits > 0; --edits) edit();
        scene.commit();
        ASSERT_NO_FATAL_FAILURE(check()) << "commit " << commit;
    }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomEdits, testing::Range(1, 5));

}  // namespace
}  // namespace kachel::test
