#ifdef BASE_COLOR_UV
TEXTURE(1, 0, mediump sampler2D, base_color_texture);
#endif

mediump vec4 read_base_color() {
    mediump vec4 color = v_base_color;
#ifdef VERTEX_COLORS
    color *= v_color;
#endif
#ifdef BASE_COLOR_UV
    color *= texture(base_color_texture, v_uv[BASE_COLOR_UV]);
#endif
    return color;
}
