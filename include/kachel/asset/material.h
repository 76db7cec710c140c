#pragma once

#include <array>
#include <memory>

#include "kachel/asset/image.h"
#include "kachel/base/dma_buffer.h"
#include "kachel/base/math.h"
#include "kachel/base/sampling.h"

namespace kachel {

/// An image, and how it lies on a surface. Coordinates are scaled, rotated, then offset (KHR_texture_transform).
struct MaterialTexture {
    std::shared_ptr<const Image> image;  ///< Null: no texture.
    Sampling sampling;
    int uv_set = 0;
    Vec2 offset{0};
    float rotation = 0;
    Vec2 scale{1};
};

enum class AlphaMode : uint8_t { Opaque, Mask, Blend };

/// glTF's metallic-roughness material. Colours are linear, and each texture multiplies its factors.
struct Material {
    Vec4 base_color{1};
    float metallic = 0;
    float roughness = 0.5F;
    Vec3 emissive{0};  ///< May exceed 1.
    float normal_scale = 1;
    float occlusion_strength = 1;
    AlphaMode alpha_mode = AlphaMode::Opaque;
    float alpha_cutoff = 0.5F;
    bool double_sided = false;
    bool unlit = false;

    MaterialTexture base_color_texture;          ///< sRGB, with linear alpha.
    MaterialTexture metallic_roughness_texture;  ///< Roughness in green, metalness in blue.
    MaterialTexture normal_texture;
    MaterialTexture occlusion_texture;  ///< Red.
    MaterialTexture emissive_texture;   ///< sRGB.

    /// A camera's or a decoder's picture, in place of the base colour texture's image. When its pixels change, set the
    /// material again.
    std::shared_ptr<const DmaBuffer> frame;

    static constexpr int kTextures = 5;
    /// The five above, in that order.
    std::array<const MaterialTexture*, kTextures> textures() const {
        return {&base_color_texture, &metallic_roughness_texture, &normal_texture, &occlusion_texture,
                &emissive_texture};
    }
};

}  // namespace kachel
