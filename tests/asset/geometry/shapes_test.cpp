#include "kachel/asset/shapes.h"

#include <gtest/gtest.h>

namespace kachel {
namespace {

/// Positive only if the faces wind counter-clockwise seen from outside.
float volume(const Geometry& shape) {
    const GeometryData& data = shape.data();
    float sum = 0;
    for (size_t i = 0; i < data.indices.size(); i += 3) {
        const auto corner = [&](size_t k) { return data.positions[data.indices[i + k]]; };
        sum += glm::dot(corner(0), glm::cross(corner(1), corner(2))) / 6;
    }
    return sum;
}

std::shared_ptr<const Geometry> can() {
    return make_lathe({{0, 0}, {1, 0}, {1, 0}, {1, 2}, {1, 2}, {0, 2}});
}

TEST(Shapes, HaveTheirSizes) {
    EXPECT_EQ(make_plane({2, 4})->bounds().max, Vec3(1, 0, 2));
    EXPECT_EQ(make_box({2, 4, 6})->bounds().min, Vec3(-1, -2, -3));
    EXPECT_FLOAT_EQ(volume(*make_box({2, 4, 6})), 48);
    EXPECT_NEAR(volume(*make_sphere(2)), 4 * kPi * 8 / 3, 0.3);
    EXPECT_NEAR(volume(*make_torus(2, 0.5F)), kPi * kPi, 0.15);
    EXPECT_NEAR(volume(*can()), 2 * kPi, 0.02);
}

TEST(Shapes, NormalsAgreeWithFacesAndTexturesAreNotMirrored) {
    for (const auto& shape : {make_plane({1, 2}), make_box({1, 2, 3}), make_sphere(1), make_torus(2, 1), can()}) {
        const GeometryData data = Geometry::create(shape->data(), 0).value()->data();
        for (size_t i = 0; i < data.indices.size(); ++i) {
            const auto corner = [&](size_t k) { return data.positions[data.indices[i - i % 3 + k]]; };
            const Vec3 face = glm::normalize(glm::cross(corner(1) - corner(0), corner(2) - corner(0)));
            ASSERT_GT(glm::dot(face, data.normals[data.indices[i]]), 0.98F);
            ASSERT_EQ(data.tangents[data.indices[i]].w, 1);
        }
    }
}

TEST(Shapes, TexturesAreUpright) {
    const auto sphere = make_sphere(1, 4, 2);
    const GeometryData& data = sphere->data();
    EXPECT_EQ(data.uvs[0][7], Vec2(0.5F, 0.5F));
    EXPECT_NEAR(data.positions[7].z, 1, 1e-6);
    EXPECT_EQ(data.positions.back(), Vec3(0, 1, 0));
    EXPECT_EQ(data.uvs[0].back().y, 0);
    EXPECT_EQ(data.positions[5], data.positions[9]) << "the seam is closed";

    const auto plane = make_plane({2, 2});
    EXPECT_EQ(plane->data().normals[0], Vec3(0, 1, 0));
    EXPECT_EQ(plane->data().positions[3], Vec3(-1, 0, -1));
    EXPECT_EQ(plane->data().uvs[0][3], Vec2(0, 0));
}

TEST(Shapes, MayHaveNoSize) {
    EXPECT_EQ(make_sphere(0)->bounds().max, Vec3(0));
    EXPECT_EQ(volume(*make_box(Vec3(0))), 0);
}

}  // namespace
}  // namespace kachel
