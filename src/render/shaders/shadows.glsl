// Six vectors for each tile of the atlas: the rows of its matrix, its bounds, and the size of its texels in the world.
PUSHED_UNIFORMS(0, 2, Shadows, shadow_rows[6 * SHADOW_COUNT]);

// The first of the filter's four taps, and the depth to compare.
vec3 place_in_shadow_map(int index, vec3 position, vec3 normal, vec3 to_light) {
    int at = 6 * index;
    // The filter's taps meet a sloping surface at other depths, so look from a little above it.
    vec2 texel = shadow_rows[at + 5].xy;
    float lift = (texel.x + texel.y * dot(shadow_rows[at + 3], vec4(position, 1.0))) * (2.0 - 1.5 * abs(dot(normal, to_light)));
    vec4 point = vec4(position + normal * lift, 1.0);
    vec3 place = vec3(dot(shadow_rows[at], point), dot(shadow_rows[at + 1], point), dot(shadow_rows[at + 2], point)) /
                 dot(shadow_rows[at + 3], point);
    return vec3(place.xy - 0.5 * view.shadow_texel, place.z);
}

#ifdef FRAGMENT_SHADER
TEXTURE(0, 3, highp sampler2DShadow, shadow_texture);

// How much of a light reaches a place.
float shadow_at(int index, vec3 place) {
    vec4 bounds = shadow_rows[6 * index + 4];
    if (any(lessThan(place.xy, bounds.xy)) || any(greaterThan(place.xy, bounds.zw))) return 1.0;

    // Four bilinear comparisons make a tent three texels wide.
    place.z = min(place.z, 1.0);
    return 0.25 * (textureLod(shadow_texture, place, 0.0) + textureLodOffset(shadow_texture, place, 0.0, ivec2(1, 0)) +
                   textureLodOffset(shadow_texture, place, 0.0, ivec2(0, 1)) + textureLodOffset(shadow_texture, place, 0.0, ivec2(1, 1)));
}
#endif
