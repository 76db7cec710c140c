// The first way in: draws a lit glTF model and saves the picture.
//
//     example-scene MODEL.gltf OUT.png
//
// Taking the value of a failed Result prints its message and stops the program; test the Result to handle the failure.
#include <cstdio>

#include <kachel/kachel.h>

int main(int argc, char** argv) {
    if (argc != 3) {
        std::fputs("usage: example-scene MODEL.gltf OUT.png\n", stderr);
        return 2;
    }

    kachel::Scene scene;  // A studio lights it, until it is given another environment.
    scene.add_model(kachel::load_gltf(argv[1]).value());

    kachel::Engine engine = kachel::Engine::create().value();
    kachel::Display display = engine.create_display({1280, 720}).value();
    display.draw(scene).value();  // With no camera in the scene, the display frames all of it.
    kachel::save_png(display.read_pixels().value(), argv[2]).value();
}
