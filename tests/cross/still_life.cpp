#include "still_life.h"

namespace kachel::test {
namespace {

/// Red grows to the right, and green downwards.
std::shared_ptr<const Image> gradient() {
    constexpr int kSide = 16;
    Image image{{kSide, kSide}, {}};
    for (int y = 0; y < kSide; ++y) {
        for (int x = 0; x < kSide; ++x)
            image.pixels.insert(image.pixels.end(), {uint8_t(x * 17), uint8_t(y * 17), 128, 255});
    }
    return std::make_shared<const Image>(std::move(image));
}

}  // namespace

StillLife::StillLife() {
    Material floor;
    floor.base_color_texture.image = gradient();
    scene_.add_mesh(make_plane({6, 4}), scene_.add_material(floor));
    scene_.add_mesh(make_box({1, 2, 1}), scene_.add_material({{0.1F, 0.3F, 0.9F, 1}}), {{-1.5F, 1, -1}});
    ball_ = scene_.add_mesh(make_sphere(0.7F), scene_.add_material({{0.9F, 0.6F, 0.1F, 1}, 1, 0.4F}));
    scene_.add_light({Light::Type::Directional, Vec3(1), 2}, Transform::look_at({-2, 4, 3}, Vec3(0)));
    scene_.add_camera({}, Transform::look_at({1, 3, 6}, {0, 0.5F, 0}));
    set_step(0);
}

void StillLife::set_step(int step) {
    scene_.set_position(ball_, {1.5F - 1.5F * float(step), 0.7F, 0.8F});
}

RenderSettings StillLife::settings() {
    RenderSettings settings;
    settings.samples = 1;  // Wine's Direct3D 11 has no multisampling.
    settings.shadows = true;
    settings.shadow_map_size = 512;
    return settings;
}

}  // namespace kachel::test
