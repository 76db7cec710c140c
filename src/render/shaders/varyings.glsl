// Shared by surface.vert and its fragment shaders. docs/shaders.md lists the defines.

#if defined(SHADE) || defined(ALPHA_MASK)
FLAT_VARYING(0) mediump vec4 v_base_color;
#endif
#ifdef VERTEX_COLORS
VARYING(1) mediump vec4 v_color;
#endif
#ifdef LIT
FLAT_VARYING(2) mediump vec2 v_metallic_roughness;
VARYING(3) highp vec3 v_position;
VARYING(4) highp vec3 v_normal;
#endif
#ifdef TANGENTS
VARYING(5) mediump vec4 v_tangent;
#endif
#if defined(BLOOM) || defined(VELOCITY)
VARYING(6) highp vec3 v_clip; // x, y and w
#endif
#ifdef VELOCITY
VARYING(7) highp vec3 v_previous_clip;
#endif
#if UV_CHANNELS > 0
VARYING(8) highp vec2 v_uv[UV_CHANNELS];
#endif
