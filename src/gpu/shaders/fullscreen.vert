// One triangle over the whole viewport, on the far plane.

VARYING(0) highp vec2 v_uv;

void main() {
    vec2 ndc = vec2(VERTEX_INDEX == 1 ? 3.0 : -1.0, VERTEX_INDEX == 2 ? 3.0 : -1.0);
    v_uv = ndc_to_uv(ndc);
    set_position(vec4(ndc, 1.0, 1.0));
}
