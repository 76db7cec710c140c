#include "render/brdf_table.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <glm/packing.hpp>

#include "kachel/base/math.h"

namespace kachel {
namespace {

constexpr int kSamples = 256;

/// GGX's microfacet normals, spread evenly by the golden ratio. The eye is in the XZ plane, so y is not needed.
std::array<Vec2, kSamples> sample_normals(float alpha2) {
    std::array<Vec2, kSamples> normals;
    for (int i = 0; i < kSamples; ++i) {
        const float share = (float(i) + 0.5F) / kSamples;
        const float cos2 = (1 - share) / (1 + (alpha2 - 1) * share);
        normals[i] = {std::sqrt(std::max(1 - cos2, 0.0F)) * std::cos(2 * kPi * 0.618034F * float(i)), std::sqrt(cos2)};
    }
    return normals;
}

Vec2 integrate(const std::array<Vec2, kSamples>& normals, float alpha2, float n_dot_v) {
    const auto masking = [&](float cosine) { return std::sqrt(cosine * cosine * (1 - alpha2) + alpha2); };
    const Vec2 to_eye(std::sqrt(1 - n_dot_v * n_dot_v), n_dot_v);
    const float eye_masking = masking(n_dot_v);
    Vec2 sum(0);
    for (const Vec2 normal : normals) {
        const float v_dot_h = glm::dot(to_eye, normal);
        const float n_dot_l = 2 * v_dot_h * normal.y - n_dot_v;
        if (n_dot_l <= 0) continue;
        const float weight = 2 * n_dot_l * v_dot_h / (normal.y * (n_dot_l * eye_masking + n_dot_v * masking(n_dot_l)));
        const float grazing = 1 - v_dot_h;
        const float fresnel = grazing * grazing * grazing * grazing * grazing;
        sum += Vec2(1, fresnel) * weight;
    }
    return sum / std::max(float(kSamples), sum.x);
}

}  // namespace

std::vector<uint32_t> make_brdf_table() {
    std::vector<uint32_t> texels;
    for (int row = 0; row < kBrdfTableSide; ++row) {
        const float alpha2 = std::pow(float(row) / (kBrdfTableSide - 1), 4.0F);
        const auto normals = sample_normals(alpha2);
        for (int column = 0; column < kBrdfTableSide; ++column) {
            texels.push_back(glm::packHalf2x16(integrate(normals, alpha2, (float(column) + 0.5F) / kBrdfTableSide)));
        }
    }
    return texels;
}

}  // namespace kachel
