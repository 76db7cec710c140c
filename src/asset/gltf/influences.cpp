#include "asset/gltf/influences.h"

namespace kachel::gltf {
namespace {

Result<std::vector<JointWeights>> read_set(const PrimitiveSource::JointSet& source, Selection selection) {
    // As floats, which hold every valid joint exactly, and which some old exporters wrote.
    KACHEL_ASSIGN(const std::vector<Vec4> joints, source.joints.read<Vec4>(selection));
    KACHEL_ASSIGN(const std::vector<Vec4> weights, source.weights.read<Vec4>(selection));
    std::vector<JointWeights> set(joints.size());
    for (size_t vertex = 0; vertex < set.size(); ++vertex) {
        set[vertex].weights = weights[vertex];
        for (int i = 0; i < 4; ++i) {
            if (weights[vertex][i] <= 0) continue;
            const float joint = joints[vertex][i];
            if (joint < 0 || joint >= float(kMaxJoints) || float(uint16_t(joint)) != joint) {
                return source.joints.place.error("accessor {} has {} in element {}, which is no joint's index",
                                                 source.joints->index, joint,
                                                 selection.empty() ? vertex : selection[vertex]);
            }
            set[vertex].joints[i] = uint16_t(joint);
        }
    }
    return set;
}

void replace_smallest_if_larger(JointSets& sets, size_t vertex, uint16_t joint, float weight) {
    JointWeights* smallest_set = &sets[0][vertex];
    int smallest = 0;
    for (auto& set : sets) {
        for (int i = 0; i < 4; ++i) {
            if (set[vertex].weights[i] >= smallest_set->weights[smallest]) continue;
            smallest_set = &set[vertex];
            smallest = i;
        }
    }
    if (weight <= smallest_set->weights[smallest]) return;
    smallest_set->joints[smallest] = joint;
    smallest_set->weights[smallest] = weight;
}

}  // namespace

Result<JointSets> read_influences(const std::vector<PrimitiveSource::JointSet>& sources, Selection selection) {
    JointSets sets;
    for (size_t n = 0; n < sources.size(); ++n) {
        KACHEL_ASSIGN(std::vector<JointWeights> set, read_set(sources[n], selection));
        if (n < sets.size()) {
            sets[n] = std::move(set);
            continue;
        }
        for (size_t vertex = 0; vertex < set.size(); ++vertex) {
            for (int i = 0; i < 4; ++i) {
                replace_smallest_if_larger(sets, vertex, set[vertex].joints[i], set[vertex].weights[i]);
            }
        }
    }
    return sets;
}

}  // namespace kachel::gltf
