// The tone maps, in half floats. Light may have overflowed to infinity.
// The tests compile this file as C++, with every operation rounded.

// Exposed light is clamped to this, which leaves a half float room to add to it.
#define BRIGHTEST 10000.0

// Khronos PBR Neutral.
mediump vec3 tone_map_neutral(mediump vec3 color) {
    const mediump float KNEE = 0.76;
    const mediump float HEADROOM = 1.0 - KNEE;
    color = min(color, BRIGHTEST);
    mediump float darkest = min(min(color.r, color.g), min(color.b, 0.08));
    color = (color - darkest) + 6.25 * darkest * darkest;
    mediump float peak = max(max(color.r, color.g), max(color.b, KNEE));
    mediump float compressed = 1.0 - HEADROOM * HEADROOM / (peak + (HEADROOM - KNEE));
    return mix(vec3(compressed), (color / peak) * compressed, 1.0 / (0.15 * (peak - compressed) + 1.0));
}

// Stephen Hill's fit, brightened by 1 / 0.6 as three.js does.
mediump vec3 tone_map_aces(mediump vec3 color) {
    color = color.r * (vec3(0.59719, 0.07600, 0.02840) / 0.6) + color.g * (vec3(0.35458, 0.90834, 0.13383) / 0.6) +
            color.b * (vec3(0.04823, 0.01566, 0.83777) / 0.6);
    // The curve is flat by here, and a square still fits.
    color = min(color, 250.0);
    color = (color * (color + 0.0245786) - 0.000090537) / (color * (0.983729 * color + 0.4329510) + 0.238081);
    return clamp(color.r * vec3(1.60475, -0.10208, -0.00327) + color.g * vec3(-0.53108, 1.10813, -0.07276) +
                 color.b * vec3(-0.07367, -0.00605, 1.07602), 0.0, 1.0);
}
