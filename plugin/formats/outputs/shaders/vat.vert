#version 330 core
// Plays Flounce's animation textures. Load each with its top row first and no colour
// conversion. The .vat.json file gives fps and frames.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

uniform sampler2D runs_map; // a particle's first texel, its count, its first frame and its last
uniform sampler2D position_map; // xyz, and the size
uniform sampler2D rotation_map;
uniform sampler2D color_map;
uniform sampler2D emission_map;
uniform mat4 view_projection;
uniform float time;
uniform float fps;
uniform int frames;

out vec3 world_position;
out vec3 world_normal;
out vec4 color;
out vec3 emission;

vec4 fetch(sampler2D map, int texel)
{
    int width = textureSize(map, 0).x;
    return texelFetch(map, ivec2(texel % width, texel / width), 0);
}

vec3 turn(vec4 q, vec3 v)
{
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

void main()
{
    ivec4 run = ivec4(texelFetch(runs_map, ivec2(uv * 1024.0), 0));
    float frame = clamp(time * fps, 0.0, float(frames - 1));
    int whole = int(frame + 0.001);
    int now = run.x + clamp(whole - run.z, 0, run.y - 1);
    int next = min(now + 1, run.x + run.y - 1);
    float share = max(frame - float(whole), 0.0);
    float alive = whole >= run.z && whole <= run.w ? 1.0 : 0.0;

    vec4 place = mix(fetch(position_map, now), fetch(position_map, next), share) * alive;
    vec4 from = fetch(rotation_map, now);
    vec4 to = fetch(rotation_map, next);
    vec4 rotation = normalize(mix(from, dot(from, to) < 0.0 ? -to : to, share));

    world_position = place.xyz + turn(rotation, position * place.w);
    world_normal = turn(rotation, normal);
    color = mix(fetch(color_map, now), fetch(color_map, next), share);
    emission = mix(fetch(emission_map, now), fetch(emission_map, next), share).rgb;
    gl_Position = view_projection * vec4(world_position, 1.0);
}
