#include "reset.glsl"

void main() {
    set_position(vec4(VERTEX_INDEX == 1 ? 3.0 : -1.0, VERTEX_INDEX == 2 ? 3.0 : -1.0, reset.depth.x * 2.0 - 1.0, 1.0));
}
