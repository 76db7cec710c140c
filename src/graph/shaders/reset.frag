#include "reset.glsl"

layout(location = 0) out vec4 out_colors[4];

void main() {
    out_colors[0] = reset.colors[0];
    out_colors[1] = reset.colors[1];
    out_colors[2] = reset.colors[2];
    out_colors[3] = reset.colors[3];
}
