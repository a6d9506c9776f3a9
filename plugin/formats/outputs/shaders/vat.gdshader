// Plays Flounce's animation textures in Godot 4.
//
// Import each EXR as Lossless, with no mipmaps, and with Fix Alpha Border and Detect 3D off.
// Import the mesh with no LODs and no shadow meshes. Give it this shader as its material override,
// and the bounds in the .vat.json file as its custom AABB. That file also gives fps and frames.
shader_type spatial;
render_mode cull_disabled, depth_draw_always;

uniform sampler2D runs_map : filter_nearest;
uniform sampler2D position_map : filter_nearest;
uniform sampler2D rotation_map : filter_nearest;
uniform sampler2D color_map : filter_nearest;
uniform sampler2D emission_map : filter_nearest;
uniform sampler2D picture : source_color, hint_default_white; // of confetti that has one
uniform float seconds = 0.0;
uniform float fps = 30.0;
uniform int frames = 1;
uniform float metallic = 0.0;
uniform float roughness = 0.5;

varying vec3 glow;

vec4 fetch(sampler2D map, int texel) {
    int width = textureSize(map, 0).x;
    return texelFetch(map, ivec2(texel % width, texel / width), 0);
}

vec3 turn(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

void vertex() {
    // The particle's first texel, its count of texels, its first frame and its last.
    ivec4 run = ivec4(texelFetch(runs_map, ivec2(UV * 1024.0), 0));
    float frame = clamp(seconds * fps, 0.0, float(frames - 1));
    int whole = int(frame + 0.001);
    int now = run.x + clamp(whole - run.z, 0, run.y - 1);
    int next = min(now + 1, run.x + run.y - 1);
    float share = max(frame - float(whole), 0.0);
    float alive = (whole >= run.z && whole <= run.w) ? 1.0 : 0.0;

    vec4 place = mix(fetch(position_map, now), fetch(position_map, next), share) * alive;
    vec4 first = fetch(rotation_map, now);
    vec4 second = fetch(rotation_map, next);
    vec4 rotation = normalize(mix(first, second * (dot(first, second) < 0.0 ? -1.0 : 1.0), share));

    VERTEX = place.xyz + turn(rotation, VERTEX * place.w);
    NORMAL = turn(rotation, NORMAL);
    COLOR *= mix(fetch(color_map, now), fetch(color_map, next), share);
    glow = mix(fetch(emission_map, now), fetch(emission_map, next), share).rgb;
}

void fragment() {
    vec4 paper = texture(picture, UV2);
    if (paper.a < 0.5) {
        discard;
    }
    ALBEDO = COLOR.rgb * paper.rgb;
    ALPHA = COLOR.a;
    EMISSION = glow * paper.rgb;
    METALLIC = metallic;
    ROUGHNESS = roughness;
}
