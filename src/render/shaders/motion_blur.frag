// Averages along the fastest motion nearby, so that a moving object smears over what is still behind it.

#include "panel.glsl"
#include "velocity.glsl"

UNIFORMS(0, 0, Blur) {
    vec2 longest; // In texture coordinates.
    float half_pixel; // As a share of the longest blur.
    float unused;
} blur;
TEXTURE(0, 0, mediump sampler2D, color_texture);
TEXTURE(0, 1, highp sampler2D, velocity_texture);

VARYING(0) highp vec2 v_uv;
layout(location = 0) out mediump vec4 out_color;

const int SEARCH_TAPS = 12;
const int BLUR_TAPS = 12;

vec2 velocity_at(vec2 offset) { return decode_velocity(textureLod(velocity_texture, v_uv + offset * blur.longest, 0.0).xy); }

void main() {
    mediump vec4 center = textureLod(color_texture, v_uv, 0.0);
    vec2 own = velocity_at(vec2(0.0));
    vec2 fastest = own;
    for (int i = 0; i < SEARCH_TAPS; ++i) {
        // A spiral by the golden angle, denser near the middle, where slow motion reaches.
        float radius = float(i + 1) / float(SEARCH_TAPS);
        vec2 nearby = velocity_at(vec2(cos(2.4 * float(i)), sin(2.4 * float(i))) * radius * radius);
        if (dot(nearby, nearby) > dot(fastest, fastest)) fastest = nearby;
    }
    if (length(fastest) < blur.half_pixel) {
        out_color = vec4(to_panel(center.rgb), center.a);
        return;
    }

    mediump vec4 sum = vec4(0.0);
    for (int i = 0; i < BLUR_TAPS; ++i) {
        vec2 offset = fastest * ((2.0 * float(i) + 1.0) / float(BLUR_TAPS) - 1.0);
        // A tap counts if it moves far enough to come here, or this pixel far enough to go there.
        float reach = max(length(own), length(velocity_at(offset)));
        mediump float weight = clamp((reach - length(offset)) / blur.half_pixel * 0.5 + 0.5, 0.0, 1.0);
        sum += mix(center, textureLod(color_texture, v_uv + offset * blur.longest, 0.0), weight);
    }
    sum /= float(BLUR_TAPS);
    out_color = vec4(to_panel(sum.rgb), sum.a);
}
