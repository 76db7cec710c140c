// From scene light to what a pass writes: exposure, then bloom, then the tone map.

#ifdef BLOOM
TEXTURE(0, 4, mediump sampler2D, bloom_texture);
#endif

// Brighter light than this adds no more bloom, so that it fits a fixed-point target too.
const float BLOOM_RANGE = 32.0;

#if defined(TONE_MAP_NEUTRAL)
// Khronos PBR Neutral.
mediump vec3 tone_map(mediump vec3 color) {
    const float KNEE = 0.76;
    const float HEADROOM = 1.0 - KNEE;
    mediump float darkest = min(min(color.r, color.g), min(color.b, 0.08));
    color -= darkest - 6.25 * darkest * darkest;
    mediump float peak = max(max(color.r, color.g), max(color.b, KNEE));
    mediump float compressed = 1.0 - HEADROOM * HEADROOM / (peak + HEADROOM - KNEE);
    return mix(vec3(compressed), color * (compressed / peak), 1.0 / (0.15 * (peak - compressed) + 1.0));
}
#elif defined(TONE_MAP_ACES)
// Stephen Hill's fit, brightened by 1 / 0.6 as three.js does.
mediump vec3 tone_map(highp vec3 color) {
    color = color / 0.6 * mat3(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
    color = (color * (color + 0.0245786) - 0.000090537) / (color * (0.983729 * color + 0.4329510) + 0.238081);
    return clamp(color * mat3(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602), 0.0, 1.0);
}
#else
mediump vec3 tone_map(mediump vec3 color) { return min(color, 1.0); }
#endif

mediump vec3 display_color(highp vec3 light, highp vec2 screen_uv) {
    light = clamp(light * view.exposure, 0.0, 10000.0);
#ifdef BLOOM_SOURCE
    return min(light / BLOOM_RANGE, 1.0);
#else
#ifdef BLOOM
    light += texture(bloom_texture, screen_uv).rgb * (view.bloom_strength * BLOOM_RANGE);
#endif
    return tone_map(light);
#endif
}
