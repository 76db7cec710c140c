#include "view/input.h"

#include <algorithm>
#include <cmath>

namespace kachel::cli {
namespace {

constexpr float kArrowAngle = radians(5);
constexpr float kZoomStep = 1.15F;
constexpr float kMaxZoom = 1000;

}  // namespace

void Input::press(char key) {
    if (key == '+' || key == '=') zoom_in(1);
    if (key == '-') zoom_in(-1);
    if (key == 'r') orbit = {};
    if (key == ' ') paused = !paused;
    if (key == 'q') quits = true;
}

void Input::press(Arrow arrow) {
    if (arrow == Arrow::Left) orbit.turn -= kArrowAngle;
    if (arrow == Arrow::Right) orbit.turn += kArrowAngle;
    if (arrow == Arrow::Up) orbit.rise += kArrowAngle;
    if (arrow == Arrow::Down) orbit.rise -= kArrowAngle;
}

void Input::drag_to_turn(Vec2 distance) {
    orbit.turn -= distance.x * kPi;
    orbit.rise += distance.y * kPi;
}

void Input::drag_to_pan(Vec2 distance) {
    orbit.pan += Vec2(-distance.x, distance.y) / orbit.zoom;
}

void Input::zoom_in(float steps) {
    orbit.zoom = std::clamp(orbit.zoom * std::pow(kZoomStep, steps), 1 / kMaxZoom, kMaxZoom);
}

}  // namespace kachel::cli
