#include <algorithm>
#include <array>

#include <glm/ext/quaternion_common.hpp>

#include "kachel/scene/scene.h"

namespace kachel {
namespace {

using Interpolation = AnimationChannel::Interpolation;
using Property = AnimationChannel::Property;

/// Morph weights up to this many need no allocation.
constexpr size_t kInlineWidth = 256;

Quat quaternion_at(const float* xyzw) {
    return {xyzw[3], xyzw[0], xyzw[1], xyzw[2]};
}

/// A channel at one moment: the keys on either side, and how far it is from the first to the second.
class Moment {
public:
    Moment(const AnimationChannel& channel, float seconds) : channel_(channel) {
        const std::vector<float>& times = *channel.times;
        const size_t later = std::upper_bound(times.begin(), times.end(), seconds) - times.begin();
        first_ = std::max<size_t>(later, 1) - 1;
        second_ = channel.interpolation == Interpolation::Step ? first_ : std::min(later, times.size() - 1);
        span_ = times[second_] - times[first_];
        fraction_ = span_ > 0 ? (seconds - times[first_]) / span_ : 0;
    }

    void read(float* out) const {
        const float* from = value(first_);
        const float* to = value(second_);
        const float t = fraction_;
        const size_t width = channel_.width;
        for (size_t i = 0; i < width; ++i) {
            if (channel_.interpolation != Interpolation::CubicSpline) {
                out[i] = from[i] + (to[i] - from[i]) * t;
                continue;
            }
            const float leaving = (from + width)[i] * span_;
            const float arriving = (to - width)[i] * span_;
            out[i] =
                from[i] + (to[i] - from[i]) * t * t * (3 - 2 * t) + t * (t - 1) * (leaving * (t - 1) + arriving * t);
        }
    }

    Vec3 vector() const {
        Vec3 result;
        read(&result.x);
        return result;
    }

    Quat rotation() const {
        if (channel_.interpolation == Interpolation::Linear) {
            return glm::normalize(glm::slerp(quaternion_at(value(first_)), quaternion_at(value(second_)), fraction_));
        }
        float xyzw[4] = {};
        read(xyzw);
        return glm::normalize(quaternion_at(xyzw));
    }

private:
    const float* value(size_t key) const {
        return channel_.values->data() +
               (channel_.interpolation == Interpolation::CubicSpline ? 3 * key + 1 : key) * channel_.width;
    }

    const AnimationChannel& channel_;
    size_t first_ = 0;
    size_t second_ = 0;
    float span_ = 0;
    float fraction_ = 0;
};

void apply_weights(Scene& scene, NodeId node, const Moment& moment, size_t width) {
    std::array<float, kInlineWidth> few;
    std::vector<float> many(width > few.size() ? width : 0);
    float* weights = many.empty() ? few.data() : many.data();
    moment.read(weights);
    scene.set_morph_weights(node, {weights, width});
}

}  // namespace

void animate(Scene& scene, const ModelInstance& model, const Animation& animation, float seconds) {
    for (const AnimationChannel& channel : animation.channels) {
        const NodeId node = model.nodes.at(channel.node);
        if (!scene.contains(node)) continue;
        const Moment moment(channel, seconds);
        Transform transform = scene.transform(node);
        switch (channel.property) {
            case Property::Position: scene.set_position(node, moment.vector()); continue;
            case Property::MorphWeights: apply_weights(scene, node, moment, channel.width); continue;
            case Property::Rotation: transform.rotation = moment.rotation(); break;
            case Property::Scale: transform.scale = moment.vector(); break;
        }
        scene.set_transform(node, transform);
    }
}

}  // namespace kachel
