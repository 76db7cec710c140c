// A velocity is half of what a pixel travels while the shutter is open, as a share of the longest blur.
// It is stored in two bytes by its square root, which keeps slow motion smooth; 128 is exactly still.

vec2 encode_velocity(vec2 velocity) {
    float speed = length(velocity);
    return (velocity * (sqrt(min(speed, 1.0)) / max(speed, 1e-6)) * 127.0 + 128.0) / 255.0;
}

vec2 decode_velocity(vec2 stored) {
    vec2 root = (floor(stored * 255.0 + 0.5) - 128.0) / 127.0;
    return root * length(root);
}

vec2 velocity_between(vec3 previous_clip, vec3 clip, vec2 scale) {
    return encode_velocity((clip.xy / clip.z - previous_clip.xy / max(previous_clip.z, 1e-6)) * scale);
}
