#include "panel.glsl"

#if defined(EXTERNAL_TEXTURES)
TEXTURE(1, 0, mediump EXTERNAL_SAMPLER, base_color_texture);
#elif defined(BASE_COLOR_UV)
TEXTURE(1, 0, mediump sampler2D, base_color_texture);
#endif

mediump vec4 read_base_color() {
    mediump vec4 color = vec4(1.0);
#ifdef SHADE
    color.rgb = vec3(unpackHalf2x16(v_color_metallic.x), unpackHalf2x16(v_color_metallic.y).x);
#endif
#if defined(ALPHA_MASK) || defined(ALPHA_BLEND)
    color.a = v_alpha;
#endif
#ifdef VERTEX_COLORS
    color *= v_color;
#endif
#if defined(EXTERNAL_TEXTURES)
    mediump vec4 frame = texture(base_color_texture, v_uv[BASE_COLOR_UV]);
    color *= vec4(decode_srgb(clamp(frame.rgb, 0.0, 1.0)), frame.a);
#elif defined(BASE_COLOR_UV)
    color *= texture(base_color_texture, v_uv[BASE_COLOR_UV]);
#endif
    return color;
}
