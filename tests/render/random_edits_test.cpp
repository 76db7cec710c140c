#include <algorithm>
#include <random>

#include "stage.h"

namespace kachel::test {
namespace {

/// Everything that the renderer keeps between frames is a chance to show something stale.
class RandomFrames : public Stage, public testing::WithParamInterface<int> {
protected:
    explicit RandomFrames(float size = 1) : object_size(size) {
        GeometryData morphing = make_box(Vec3(1))->data();
        morphing.morph_targets = {{morphing.normals}};
        geometries = {make_box(Vec3(1)), make_sphere(0.6F, 8, 6), *Geometry::create(morphing)};
        for (MaterialId& id : materials) id = scene.add_material(any_material());
        scene.add_mesh(*Geometry::create(square()), scene.add_material(matte()), at({0, 0, -2.5F}, 3));
        scene.set_camera(camera, {});
        scene.add_light({}, Transform::look_at({1, 1, 2}, Vec3(0)));
        settings.shadows = true;
        for (int i = 0; i < 10; ++i) add_something();
    }

    uint32_t below(size_t count) { return uint32_t(random() % count); }
    float fraction() { return float(below(10'000) + 1) / 10'000; }
    Vec3 any_color() { return {fraction(), fraction(), fraction()}; }
    /// Some of these are out of view.
    Vec3 any_place() { return (any_color() - 0.5F) * Vec3(7, 3, 3); }
    Transform any_transform() {
        return {any_place(), rotation_about(any_color(), fraction()),
                Vec3{below(4) == 0 ? -1 : 1, 1, 0.5F + fraction()} * object_size};
    }
    ScopeMask any_scopes() { return below(2) == 0 ? ScopeMask::all() : ScopeMask::of({int(below(2))}); }
    Material any_material() {
        Material material{{any_color(), 0.3F + fraction()}, fraction(), fraction()};
        material.alpha_mode = AlphaMode(below(3));
        if (below(3) == 0) material.base_color_texture = texture_of({1, 1}, {uint8_t(below(256)), 200, 100, 255});
        return material;
    }

    void add_something() {
        const Transform transform = any_transform();
        if (below(8) == 0) {
            const Light light{Light::Type(below(3)), any_color(), 2};
            nodes.push_back(scene.add_light(light, Transform::look_at(transform.position + Vec3(0, 0, 3), Vec3(0))));
        } else if (below(6) == 0) {
            const ModelInstance model = scene.add_model(skinned_square(any_material()), transform);
            nodes.insert(nodes.end(), {model.root, model.nodes[1]});
        } else {
            const auto& geometry = geometries[below(geometries.size())];
            nodes.push_back(scene.add_mesh(geometry, materials[below(materials.size())], transform));
        }
    }

    void edit() {
        nodes.erase(std::remove_if(nodes.begin(), nodes.end(), [&](NodeId id) { return !scene.contains(id); }),
                    nodes.end());
        if (nodes.size() < 6) return add_something();
        const NodeId node = nodes[below(nodes.size())];
        const MaterialId material = materials[below(materials.size())];
        switch (below(16)) {
            case 0: return add_something();
            case 1: return scene.remove(node);
            case 2: return scene.set_visible(node, below(3) > 0);
            case 3: return scene.set_scopes(below(3) == 0 ? camera : node, any_scopes());
            case 4: return scene.set_material(material, any_material());
            case 5: return scene.set_transform(camera, Transform::look_at(any_place() + Vec3(0, 0, kEyeZ), Vec3(0)));
            case 6: return scene.set_parent(node, below(2) == 0 ? pivot : NodeId());
            case 7: return scene.set_position(pivot, any_place() * 0.2F);
            case 8: settings.shadows = below(4) > 0; return;
            case 9:
            case 10: return scene.set_morph_weights(node, std::array{fraction()});
            case 11:
            case 12: return scene.set_transform(node, any_transform());
            default: return scene.set_position(node, any_place());
        }
    }

    float object_size;
    std::mt19937 random{uint32_t(GetParam())};
    std::vector<std::shared_ptr<const Geometry>> geometries;
    std::array<MaterialId, 3> materials;
    std::vector<NodeId> nodes;
    NodeId pivot = scene.add_node();
};

TEST_P(RandomFrames, EachEqualsThatOfAnEngineWithNoOptimisation) {
    settings.samples = GetParam() % 2 == 0 ? 4 : 1;
    settings.motion_blur = GetParam() % 3 == 0;
    DeviceOptions options;
    options.optimizations = Optimizations::none();
    Engine plain = *Engine::create(options);
    // It shares the engine's meshes and batches, and falls behind.
    Display lagging = *engine.create_display(display.size());

    int skipped = 0;
    for (int frame = 0; frame < 80; ++frame) {
        for (uint32_t edits = 1 + below(2); edits > 0; --edits) edit();
        const bool both = below(5) == 0;
        if (both) {
            lagging.set_settings(settings).value();
            for (int twice = 0; twice < 2; ++twice) lagging.draw(scene).value();
        }
        skipped += !draw();
        if (settings.motion_blur) draw();  // The sharp frame.

        Display fresh = *plain.create_display(display.size(), settings);
        ASSERT_TRUE(*fresh.draw(scene));
        ASSERT_EQ(max_difference(picture, *fresh.read_pixels()), 0) << "frame " << frame;
        if (both) {
            ASSERT_EQ(max_difference(picture, *lagging.read_pixels()), 0) << "frame " << frame;
        }
    }
    EXPECT_GT(skipped, 0);
    EXPECT_EQ(max_difference(picture, reference()), 0);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomFrames, testing::Range(1, 4));

/// Small objects in a large picture, so that most frames repaint only a part.
class RandomRepaints : public RandomFrames {
protected:
    RandomRepaints() : RandomFrames(0.25F) {
        display.resize({403, 301}).value();
        settings.shadow_map_size = 256;
        settings.background_color = any_color();
        scene.add_light({Light::Type::Spot, kWhite, 20}, Transform::look_at({-1, 1, 4}, Vec3(0)));
        // These hold the fit of the shadow maps still.
        for (int corner = 0; corner < 8; ++corner)
            add(matte(), at(Bounds{{-5, -3, -2}, {5, 3, 3}}.corner(corner), 0.1F));
    }

    void nudge() {
        const NodeId node = nodes[below(nodes.size())];
        if (scene.contains(node))
            scene.set_position(node, scene.transform(node).position + (any_color() - 0.5F) * 0.3F);
    }

    static Rect around_differences(const Image& a, const Image& b) {
        Rect around;
        for (size_t at = 0; at < a.pixels.size(); ++at) {
            const auto pixel = int(at / 4);
            if (a.pixels[at] != b.pixels[at])
                around = around.united({pixel % a.size.width, pixel / a.size.width, 1, 1});
        }
        return around;
    }
};

TEST_P(RandomRepaints, EachEqualsAFullRepaint) {
    settings.samples = GetParam() % 2 == 0 ? 4 : 1;
    DeviceOptions options;
    options.optimizations = *options.optimizations.without("damage,kept-shadows,frame-skipping");
    Display whole = *Engine::create(options)->create_display(display.size());

    Image last;
    int partial = 0;
    int repairs = 0;
    for (int frame = 0; frame < 100; ++frame) {
        below(2) == 0 ? nudge() : edit();
        if (draw()) {
            partial += display.repainted() != Rect::covering(display.size());
            repairs += repaired_shadows();
        }
        whole.set_settings(settings).value();
        ASSERT_TRUE(*whole.draw(scene));
        const Image expected = *whole.read_pixels();
        if (frame > 0) {
            const Rect changed = around_differences(expected, last);
            ASSERT_EQ(changed.intersection(display.repainted()), changed) << "frame " << frame;
        }
        last = expected;
        if (settings.samples == 1) {
            ASSERT_EQ(max_difference(picture, expected), 0) << "frame " << frame;
        }
        ASSERT_TRUE(differ_only_by_rounding(picture, expected)) << "frame " << frame;
    }
    EXPECT_GT(partial, 15);
    EXPECT_GT(repairs, 15);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomRepaints, testing::Range(1, 5));

}  // namespace
}  // namespace kachel::test
