// Two pools with a camera each, and three nodes in different scopes. Prints what each upload makes resident:
// cube, sphere and pyramid in the first pool, then in the second.

#include <cstdio>

#include <kachel/kachel.h>

int main() {
    using namespace kachel;
    const ScopeMask first = ScopeMask::of({1});
    const ScopeMask second = ScopeMask::of({2});

    Scene scene;
    const MaterialId material = scene.add_material({});
    const NodeId root = scene.add_node();
    const NodeId cube = scene.add_mesh(make_box(Vec3(1)), material, {}, root);
    const NodeId sphere = scene.add_mesh(make_sphere(0.5F), material, {}, root);
    const NodeId pyramid = scene.add_mesh(make_lathe({{0, 0}, {0.7F, 0}, {0.7F, 0}, {0, 1}}, 4), material, {}, root);
    scene.set_scopes(sphere, first);
    scene.set_scopes(pyramid, second);
    const NodeId narrow_camera = scene.add_camera({});
    scene.set_scopes(narrow_camera, first);

    Engine engine = Engine::create().value();
    Display cluster = engine.create_display({640, 240}).value();
    cluster.set_camera(narrow_camera);
    Display centre = engine.create_pool().value().create_display({640, 360}).value();
    centre.set_camera(scene.add_camera({}));
    engine.activate(centre.pool());

    for (const bool multi_context : {true, false}) {
        for (const ScopeMask mask : {first, second, ScopeMask::all()}) {
            engine.upload_all(scene, root, mask, multi_context).value();
            for (const ResourcePool& pool : engine.pools()) {
                for (const NodeId node : {cube, sphere, pyramid})
                    std::putchar(pool.is_resident(scene, node) ? '1' : '0');
                std::putchar(pool == engine.pools().back() ? '\n' : ' ');
            }
            engine.unload_all(scene, root).value();
        }
    }
}
