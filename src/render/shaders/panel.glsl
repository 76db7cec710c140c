// The last step of whichever shader writes the output: the panel's colour matrix and dither, and the sRGB curve for an
// output that cannot apply it.

#if defined(COLOR_MATRIX) || defined(DITHER)
UNIFORMS(0, 3, Panel) {
    mat3 color_matrix;
    vec4 dither; // x: the panel's highest level
} panel;
#endif

mediump vec3 encode_srgb(mediump vec3 linear) {
    return mix(1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, linear * 12.92, lessThan(linear, vec3(0.0031308)));
}

mediump vec3 decode_srgb(mediump vec3 encoded) {
    return mix(pow((encoded + 0.055) / 1.055, vec3(2.4)), encoded / 12.92, lessThan(encoded, vec3(0.04045)));
}

mediump vec3 to_panel(mediump vec3 color) {
#ifdef COLOR_MATRIX
    color = clamp(panel.color_matrix * color, 0.0, 1.0);
#endif
#if defined(DITHER) || defined(ENCODE_SRGB)
    color = encode_srgb(color);
#endif
#ifdef DITHER
    // A 4x4 Bayer matrix. It holds still, so a still picture needs no frames.
    ivec2 at = ivec2(gl_FragCoord.xy);
    int mixed = at.x ^ at.y;
    float threshold = (float((mixed & 1) << 3 | (at.y & 1) << 2 | (mixed & 2) | (at.y & 2) >> 1) + 0.5) / 16.0;
    color = floor(color * panel.dither.x + threshold) / panel.dither.x;
#ifndef ENCODE_SRGB
    color = decode_srgb(color);
#endif
#endif
#ifdef SWAP_RED_AND_BLUE
    color = color.bgr;
#endif
    return color;
}
