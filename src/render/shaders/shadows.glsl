// Six vectors for each tile of the atlas: the rows of its matrix, its bounds, and the size of its texels in the world.
UNIFORMS(0, 2, Shadows) { vec4 rows[6 * SHADOW_COUNT]; } shadows;
TEXTURE(0, 3, highp sampler2DShadow, shadow_texture);

// How much of a light reaches a point.
mediump float shadow_at(int index, vec3 position, vec3 normal, vec3 to_light) {
    int at = 6 * index;
    // The filter's taps meet a sloping surface at other depths, so look from a little above it.
    vec2 texel = shadows.rows[at + 5].xy;
    float lift = (texel.x + texel.y * dot(shadows.rows[at + 3], vec4(position, 1.0))) * (2.0 - 1.5 * abs(dot(normal, to_light)));
    vec4 point = vec4(position + normal * lift, 1.0);
    vec3 coords = vec3(dot(shadows.rows[at], point), dot(shadows.rows[at + 1], point), dot(shadows.rows[at + 2], point)) /
                  dot(shadows.rows[at + 3], point);
    vec4 bounds = shadows.rows[at + 4];
    if (any(lessThan(coords.xy, bounds.xy)) || any(greaterThan(coords.xy, bounds.zw))) return 1.0;

    // Four bilinear comparisons make a tent three texels wide.
    coords.z = min(coords.z, 1.0);
    vec3 right = vec3(0.5 * view.shadow_texel.x, 0.0, 0.0);
    vec3 down = vec3(0.0, 0.5 * view.shadow_texel.y, 0.0);
    return 0.25 * (textureLod(shadow_texture, coords + right + down, 0.0) + textureLod(shadow_texture, coords + right - down, 0.0) +
                   textureLod(shadow_texture, coords - right + down, 0.0) + textureLod(shadow_texture, coords - right - down, 0.0));
}
