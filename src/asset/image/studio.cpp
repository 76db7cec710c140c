#include <cmath>

#include "asset/image/directions.h"
#include "asset/image/rgb9e5.h"
#include "kachel/asset/environment.h"

namespace kachel {
namespace {

constexpr Size kStudioSize{512, 256};
constexpr int kCubeSize = 128;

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

class Studio {
public:
    uint32_t texel(Vec3 direction) const {
        float radiance = backdrop_radiance(direction.y);
        for (const SoftBox& box : boxes_) radiance += box.radiance(direction);
        return pack_rgb9e5(Vec3(radiance));
    }

private:
    // None is behind the subject as seen from the front, so the background is plain.
    SoftBox boxes_[5] = {
        {-42, 34, {40, 32}, 4.6F},   // key
        {58, 16, {30, 42}, 2.4F},    // fill
        {0, 84, {54, 26}, 3.0F},     // top
        {-112, 20, {13, 52}, 3.4F},  // left rim
        {124, 26, {13, 48}, 4.0F},   // right rim
    };
};

std::vector<uint32_t> draw_panorama(const Studio& studio) {
    const PanoramaGrid grid(kStudioSize);
    std::vector<uint32_t> texels;
    texels.reserve(kStudioSize.area());
    for (int y = 0; y < kStudioSize.height; ++y) {
        for (int x = 0; x < kStudioSize.width; ++x) texels.push_back(studio.texel(grid.direction(x, y)));
    }
    return texels;
}

std::vector<uint32_t> draw_mirror_level(const Studio& studio) {
    std::vector<uint32_t> texels;
    texels.reserve(cube_texel_count(kCubeSize));
    for (int face = 0; face < kCubeFaces; ++face) {
        for (int y = 0; y < kCubeSize; ++y) {
            for (int x = 0; x < kCubeSize; ++x) texels.push_back(studio.texel(cube_direction({face, x, y}, kCubeSize)));
        }
    }
    return texels;
}

/// Convolving takes longer than all the rest of starting, so tests/render/baked_tables_test.cpp makes and checks these.
/// The studio is grey: a texel is its top 14 bits, in two bytes.
void add_rough_levels(std::vector<std::vector<uint32_t>>& levels) {
    static constexpr uint8_t kBaked[] = {
#include "studio_levels.inc"
    };
    const uint8_t* next = std::begin(kBaked);
    for (int size = kCubeSize / 2; next != std::end(kBaked); size /= 2) {
        for (uint32_t& texel : levels.emplace_back(cube_texel_count(size))) {
            const uint32_t top = next[0] | uint32_t{next[1]} << 8;
            texel = top << 18 | (top & 511) << 9 | (top & 511);
            next += 2;
        }
    }
}

}  // namespace

std::shared_ptr<const Environment> studio_environment() {
    const Studio studio;
    Environment environment{kStudioSize, draw_panorama(studio), kCubeSize, {}};
    environment.cube_levels.push_back(draw_mirror_level(studio));
    add_rough_levels(environment.cube_levels);
    return std::make_shared<const Environment>(std::move(environment));
}

}  // namespace kachel
