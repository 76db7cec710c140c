// Resets part of a target with a draw, because a scissored clear makes tile drivers visit every tile.

UNIFORMS(0, 0, Reset) {
    vec4 colors[4];
    vec4 depth;
} reset;
