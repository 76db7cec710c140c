// The light that a surface sends to the eye, exposed.

#include "brdf.glsl"

TEXTURE(0, 1, mediump sampler2D, brdf_texture);
#ifdef ENVIRONMENT
TEXTURE(0, 2, mediump samplerCube, environment_texture);
#endif
#if SHADOW_COUNT > 0
#include "shadows.glsl"
#endif
#if LIGHT_CAPACITY > 0
// Four vectors a light; see `PackedLight` in lighting.h.
UNIFORMS(0, 1, Lights) { vec4 rows[4 * LIGHT_CAPACITY]; } lights;
#endif

// No direction has unit length: scaling the cosines is cheaper.
struct Surface {
    highp vec3 geometric_normal;
    highp vec3 normal;
    highp vec3 to_eye;
    Finish finish;
    mediump float occlusion;
};

#ifdef ENVIRONMENT
mediump vec3 environment_light(Surface surface, mediump vec3 normal, mediump vec3 to_eye, mediump vec2 brdf) {
    mediump vec3 color = surface.finish.color;
    mediump float metallic = surface.finish.metallic;
    mediump float roughness = surface.finish.roughness;
    mediump float alpha = roughness * roughness;
    // A rough lobe leans from the mirror direction towards the normal.
    mediump vec3 direction = mix(reflect(-to_eye, normal), normal, alpha * alpha);
    mediump vec3 radiance = textureLod(environment_texture, direction, roughness * (2.0 - roughness) * view.environment_max_lod).rgb;
    mediump vec3 irradiance = textureLod(environment_texture, normal, view.environment_max_lod).rgb;

    // The metal is in rgb and the dielectric in a.
    mediump vec4 f0 = vec4(color, DIELECTRIC_F0);
    mediump vec4 once = f0 * (brdf.x - brdf.y) + brdf.y;
    mediump vec4 again = (f0 + (1.0 - f0) / 21.0) * (1.0 - brdf.x);
    mediump vec4 many = once * again / (1.0 - again);
    mediump vec3 diffuse = color * (1.0 - once.a - many.a);
    mediump vec3 light = radiance * mix(once.aaa, once.rgb, metallic) + irradiance * mix(many.a + diffuse, many.rgb, metallic);
    return exposed(light * (surface.occlusion * view.environment_intensity));
}
#endif

#ifdef SUN_SHADOW
float sun_shadow(Surface surface) {
#ifdef SUN_SHADOW_BY_VERTEX
    return shadow_at(0, v_sun_shadow);
#else
    return shadow_at(0, place_in_shadow_map(0, v_position, normalize(surface.geometric_normal), view.sun_direction));
#endif
}
#endif

#if LIGHT_CAPACITY > 0
mediump vec3 other_lights(Surface surface, vec3 normal, vec3 to_eye, mediump float once) {
    vec3 light = vec3(0.0);
    for (int i = 0; i < min(view.light_count, LIGHT_CAPACITY); ++i) {
        vec4 place = lights.rows[4 * i];
        vec4 tint_range = lights.rows[4 * i + 1];
        vec4 cone = lights.rows[4 * i + 2];
        vec2 shadow_strength = lights.rows[4 * i + 3].xy;
        vec3 offset = place.xyz - v_position * place.w;
        float distance2 = max(dot(offset, offset), 1e-12);
        vec3 to_light = offset * inversesqrt(distance2);
        float reach = distance2 * tint_range.w;
        float spot = clamp(dot(cone.xyz, to_light) + cone.w, 0.0, 1.0);
        float n_dot_l = dot(normal, to_light);
        float strength = clamp(1.0 - reach * reach, 0.0, 1.0) * spot * spot * n_dot_l / distance2;
        if (strength <= 0.0) continue;
#if SHADOW_COUNT > 0
        int shadow = int(shadow_strength.x);
        if (shadow >= 0) strength *= shadow_at(shadow, place_in_shadow_map(shadow, v_position, normalize(surface.geometric_normal), to_light));
#endif
        strength = min(strength * shadow_strength.y * view.exposure, BRIGHTEST);
        light += tint_range.rgb * reflected(surface.finish, strength, n_dot_l, dot(normal, to_eye), dot(to_light, to_eye), once);
    }
    return min(light, BRIGHTEST);
}
#endif

mediump vec3 shade(Surface surface) {
    float to_unit_normal = inversesqrt(dot(surface.normal, surface.normal));
    float to_unit_eye = inversesqrt(dot(surface.to_eye, surface.to_eye));
    float n_dot_v = dot(surface.normal, surface.to_eye) * (to_unit_normal * to_unit_eye);
    float roughness = surface.finish.roughness;
    mediump vec2 brdf = textureLod(brdf_texture, vec2(n_dot_v, roughness * (31.0 / 32.0) + 0.5 / 32.0), 0.0).xy;
    mediump vec3 light = vec3(0.0);
#ifdef SUN
    float n_dot_l = dot(surface.normal, view.sun_direction) * to_unit_normal;
    float strength = max(n_dot_l * view.sun_strength, 0.0);
#ifdef SUN_SHADOW
    strength *= sun_shadow(surface);
#endif
    mediump vec3 tint = view.sun_tint;
    light = tint * reflected(surface.finish, strength, n_dot_l, n_dot_v, dot(surface.to_eye, view.sun_direction) * to_unit_eye, brdf.x);
#endif
#ifdef ENVIRONMENT
    light += environment_light(surface, surface.normal * to_unit_normal, surface.to_eye * to_unit_eye, brdf);
#endif
#if LIGHT_CAPACITY > 0
    light += other_lights(surface, surface.normal * to_unit_normal, surface.to_eye * to_unit_eye, brdf.x);
#endif
    return light;
}
