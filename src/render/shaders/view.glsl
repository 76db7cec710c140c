// What every draw of a view shares. `ViewUniforms` in uniforms.h is its twin.

UNIFORMS(0, 0, View) {
    mat4 view_projection;
    mat4 previous_view_projection;
    vec4 eye;         // The camera; with w = 0, the direction towards an orthographic one.
    vec4 sky_axes[3]; // Right, up and forward, scaled to turn device coordinates into a direction.
    vec3 sun_direction;
    float exposure;
    vec3 sun_color;
    float environment_intensity;
    vec2 velocity_scale;
    float environment_max_lod;
    float bloom_strength;
    int light_count;
    int previous_poses;
    vec2 shadow_texel;
    vec4 background;
} view;

const float PI = 3.14159265;
