// glTF's BRDF: a mix of a metal and a dielectric, each with GGX and height-correlated Smith masking. The light that
// microfacets bounce more than once is put back as in Fdez-Aguera, "A Multiple-Scattering Microfacet Model for
// Real-Time Image-Based Lighting" (2019), so that a white surface loses nothing.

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

const float DIELECTRIC_F0 = 0.04;

struct Surface {
    highp vec3 position;
    highp vec3 geometric_normal;
    highp vec3 normal;
    highp vec3 to_eye;
    mediump vec3 color;
    mediump float metallic;
    mediump float roughness;
    mediump float occlusion;
};

// What one light of unit strength adds. `single_scatter` is the share that a white metal reflects in one bounce.
vec3 reflected(Surface surface, vec3 to_light, float n_dot_v, float single_scatter) {
    vec3 halfway = normalize(surface.to_eye + to_light + 1e-9);
    float n_dot_l = clamp(dot(surface.normal, to_light), 0.0, 1.0);
    float n_dot_h = clamp(dot(surface.normal, halfway), 0.0, 1.0);
    // A point of light in a perfect mirror would fall between the pixels.
    float alpha = max(surface.roughness * surface.roughness, 0.002);
    float alpha2 = alpha * alpha;
    float spread = n_dot_h * n_dot_h * (alpha2 - 1.0) + 1.0;
    float masking = n_dot_l * sqrt(n_dot_v * n_dot_v * (1.0 - alpha2) + alpha2) + n_dot_v * sqrt(n_dot_l * n_dot_l * (1.0 - alpha2) + alpha2);
    float lobe = 0.5 * alpha2 / (spread * spread * masking);

    mediump float grazing = 1.0 - clamp(dot(surface.to_eye, halfway), 0.0, 1.0);
    grazing *= grazing * grazing * grazing * grazing;
    mediump vec3 f0 = mix(vec3(DIELECTRIC_F0), surface.color, surface.metallic);
    mediump vec3 specular = mix(f0, vec3(1.0), grazing) * (1.0 + f0 * (1.0 / single_scatter - 1.0));
    mediump vec3 diffuse = surface.color * ((1.0 - surface.metallic) * (1.0 - DIELECTRIC_F0) * (1.0 - grazing));
    return (diffuse + specular * lobe) * (n_dot_l / PI);
}

#ifdef ENVIRONMENT
vec3 environment_light(Surface surface, mediump vec2 brdf) {
    mediump float roughness = surface.roughness;
    mediump float alpha = roughness * roughness;
    // A rough lobe leans from the mirror direction towards the normal.
    vec3 direction = mix(reflect(-surface.to_eye, surface.normal), surface.normal, alpha * alpha);
    mediump vec3 radiance = textureLod(environment_texture, direction, roughness * (2.0 - roughness) * view.environment_max_lod).rgb;
    mediump vec3 irradiance = textureLod(environment_texture, surface.normal, view.environment_max_lod).rgb;

    // The metal is in rgb and the dielectric in a.
    mediump vec4 f0 = vec4(surface.color, DIELECTRIC_F0);
    mediump vec4 once = f0 * brdf.x + brdf.y;
    mediump vec4 again = (f0 + (1.0 - f0) / 21.0) * (1.0 - brdf.x - brdf.y);
    mediump vec4 many = once * again / (1.0 - again);
    mediump vec3 diffuse = surface.color * (1.0 - once.a - many.a);
    return (radiance * mix(once.aaa, once.rgb, surface.metallic) + irradiance * mix(many.a + diffuse, many.rgb, surface.metallic)) *
           (surface.occlusion * view.environment_intensity);
}
#endif

vec3 shade(Surface surface) {
    float n_dot_v = clamp(dot(surface.normal, surface.to_eye), 1e-4, 1.0);
    mediump vec2 brdf = textureLod(brdf_texture, vec2(n_dot_v, surface.roughness) * (31.0 / 32.0) + 0.5 / 32.0, 0.0).xy;
    vec3 light = vec3(0.0);
#ifdef ENVIRONMENT
    light += environment_light(surface, brdf);
#endif
#ifdef SUN
    vec3 sun = view.sun_color;
#ifdef SUN_SHADOW
    sun *= shadow_at(0, surface.position, surface.geometric_normal, view.sun_direction);
#endif
    light += sun * reflected(surface, view.sun_direction, n_dot_v, brdf.x + brdf.y);
#endif
#if LIGHT_CAPACITY > 0
    for (int i = 0; i < min(view.light_count, LIGHT_CAPACITY); ++i) {
        vec4 place = lights.rows[4 * i];
        vec4 color_range = lights.rows[4 * i + 1];
        vec4 cone = lights.rows[4 * i + 2];
        vec3 offset = place.xyz - surface.position * place.w;
        float distance2 = max(dot(offset, offset), 1e-12);
        vec3 to_light = offset * inversesqrt(distance2);
        float reach = distance2 * color_range.w;
        float spot = clamp(dot(cone.xyz, to_light) + cone.w, 0.0, 1.0);
        float strength = clamp(1.0 - reach * reach, 0.0, 1.0) * spot * spot / distance2;
        if (strength <= 0.0) continue;
#if SHADOW_COUNT > 0
        int shadow = int(lights.rows[4 * i + 3].x);
        if (shadow >= 0) strength *= shadow_at(shadow, surface.position, surface.geometric_normal, to_light);
#endif
        light += color_range.rgb * strength * reflected(surface, to_light, n_dot_v, brdf.x + brdf.y);
    }
#endif
    return light;
}
