#include <cmath>

#include "asset/image/directions.h"
#include "kachel/asset/environment.h"

namespace kachel {
namespace {

constexpr Size kStudioSize{512, 256};

/// A glowing rectangle with soft edges that faces the centre of the room. Angles are in degrees.
class SoftBox {
public:
    /// `azimuth` turns from the front (+Z) to the right (+X).
    SoftBox(float azimuth, float elevation, Vec2 extent, float radiance)
        : half_size_(std::tan(radians(extent.x / 2)), std::tan(radians(extent.y / 2))), radiance_(radiance) {
        const Vec3 heading(std::sin(radians(azimuth)), 0, std::cos(radians(azimuth)));
        center_ = heading * std::cos(radians(elevation)) + Vec3(0, std::sin(radians(elevation)), 0);
        right_ = glm::cross(Vec3(0, 1, 0), heading);
        up_ = glm::cross(center_, right_);
    }

    float radiance(Vec3 direction) const {
        constexpr float kEdge = 0.035F;
        const float depth = glm::dot(direction, center_);
        if (depth < 0.5F) return 0;
        const Vec2 offset = glm::abs(Vec2(glm::dot(direction, right_), glm::dot(direction, up_))) / depth;
        if (offset.x > half_size_.x + kEdge || offset.y > half_size_.y + kEdge) return 0;
        const Vec2 inside = glm::smoothstep(-kEdge, kEdge, half_size_ - offset);
        const Vec2 from_middle = offset / half_size_;
        return radiance_ * inside.x * inside.y * (1 - 0.2F * glm::dot(from_middle, from_middle));
    }

private:
    Vec3 center_;
    Vec3 right_;
    Vec3 up_;
    Vec2 half_size_;
    float radiance_;
};

/// A floor that curves up into the walls with no edge, as a photographer's backdrop does.
float backdrop_radiance(float height) {
    const float floor = glm::mix(0.12F, 0.20F, glm::smoothstep(-0.9F, 0.0F, height));
    const float walls = glm::mix(0.44F, 0.30F, glm::smoothstep(0.1F, 1.0F, height));
    return glm::mix(floor, walls, glm::smoothstep(-0.3F, 0.2F, height));
}

}  // namespace

std::shared_ptr<const Environment> studio_environment() {
    // None is behind the subject as seen from the front, so the background is plain.
    const SoftBox boxes[] = {
        {-42, 34, {40, 32}, 4.6F},   // key
        {58, 16, {30, 42}, 2.4F},    // fill
        {0, 84, {54, 26}, 3.0F},     // top
        {-112, 20, {13, 52}, 3.4F},  // left rim
        {124, 26, {13, 48}, 4.0F},   // right rim
    };
    const PanoramaGrid grid(kStudioSize);
    Panorama studio{kStudioSize, {}};
    studio.pixels.reserve(kStudioSize.area());
    for (int y = 0; y < kStudioSize.height; ++y) {
        const float backdrop = backdrop_radiance(grid.direction(0, y).y);
        for (int x = 0; x < kStudioSize.width; ++x) {
            float radiance = backdrop;
            for (const SoftBox& box : boxes) radiance += box.radiance(grid.direction(x, y));
            studio.pixels.emplace_back(radiance);
        }
    }
    return make_environment(studio).value();
}

}  // namespace kachel
