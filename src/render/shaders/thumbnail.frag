// Shrinks any target for a report. It averages by itself, since depth cannot be filtered.

TEXTURE(0, 0, highp sampler2D, source_texture);

VARYING(0) highp vec2 v_uv;
layout(location = 0) out mediump vec4 out_color;

void main() {
    highp vec2 pixel = vec2(dFdx(v_uv.x), dFdy(v_uv.y));
    highp vec3 sum = vec3(0.0);
    for (int tap = 0; tap < 16; ++tap) {
        highp vec2 offset = (vec2(tap % 4, tap / 4) - 1.5) / 4.0;
        sum += clamp(textureLod(source_texture, v_uv + offset * pixel, 0.0).rgb, 0.0, 1.0);
    }
#ifdef DEPTH
    out_color = vec4(vec3(pow(sum.r / 16.0, 2.2)), 1.0);
#else
    out_color = vec4(sum / 16.0, 1.0);
#endif
}
