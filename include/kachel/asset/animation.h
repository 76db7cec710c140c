#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace kachel {

/// Key frames for one property of one node.
struct AnimationChannel {
    enum class Property : uint8_t { Position, Rotation, Scale, MorphWeights };
    enum class Interpolation : uint8_t { Step, Linear, CubicSpline };

    uint32_t node = 0;  ///< Index into `Model::nodes`.
    Property property = Property::Position;
    Interpolation interpolation = Interpolation::Linear;
    /// Floats in one value: 3, 4 (a quaternion as x, y, z, w), or the number of morph targets.
    uint32_t width = 3;
    /// Seconds; at least one, never decreasing. Channels share their arrays, as they do in files.
    std::shared_ptr<const std::vector<float>> times;
    /// One value a key; for cubic splines three: in-tangent, value, out-tangent.
    std::shared_ptr<const std::vector<float>> values;
};

struct Animation {
    std::string name;
    float duration = 0;  ///< The time of the last key.
    std::vector<AnimationChannel> channels;
};

}  // namespace kachel
