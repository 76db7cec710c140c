// cross-picture WIDTH HEIGHT STEP OUT.png: draws the still life with no window, and prints the driver's name.
#include <cstdio>
#include <string>

#include "still_life.h"

int main(int argc, char** argv) {
    using namespace kachel;
    if (argc != 5) return 2;

    test::StillLife still_life;
    still_life.set_step(std::stoi(argv[3]));
    Engine engine = Engine::create().value();
    const Size size{std::stoi(argv[1]), std::stoi(argv[2])};
    Display display = engine.create_display(size, test::StillLife::settings()).value();
    display.draw(still_life.scene()).value();
    save_png(display.read_pixels().value(), argv[4]).value();
    std::puts(engine.device().capabilities().renderer.c_str());
}
