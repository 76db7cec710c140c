// The constants that instances cannot differ in. `MaterialUniforms` in uniforms.h is its twin.

UNIFORMS(1, 0, Material) {
    vec3 emissive;
    float alpha_cutoff;
    vec4 strengths; // x: the normal map's, y: occlusion's
    vec4 uv_transforms[10]; // Two rows for each channel.
} material;
