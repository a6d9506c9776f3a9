#version 330 core
// Plays Flounce's animation textures. Load each with its top row first and no colour
// conversion. The .vat.json file gives fps, frames and rows_per_frame.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

uniform sampler2D position_map; // xyz, and the size: 0 when the particle is not alive
uniform sampler2D rotation_map;
uniform sampler2D color_map;
uniform sampler2D emission_map;
uniform mat4 view_projection;
uniform float time;
uniform float fps;
uniform int frames;
uniform int rows_per_frame;

out vec3 world_position;
out vec3 world_normal;
out vec4 color;
out vec3 emission;

vec3 turn(vec4 q, vec3 v)
{
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

void main()
{
    float frame = clamp(time * fps, 0.0, float(frames - 1));
    int whole = int(frame + 0.001);
    ivec2 first = ivec2(uv * vec2(textureSize(position_map, 0)));
    ivec2 now = first + ivec2(0, whole * rows_per_frame);
    ivec2 next = first + ivec2(0, min(whole + 1, frames - 1) * rows_per_frame);
    vec4 from = texelFetch(position_map, now, 0);
    vec4 to = texelFetch(position_map, next, 0);
    // A particle that is about to be born or to die has nothing to blend with.
    float share = from.w > 0.0 && to.w > 0.0 ? max(frame - float(whole), 0.0) : 0.0;

    vec4 a = texelFetch(rotation_map, now, 0);
    vec4 b = texelFetch(rotation_map, next, 0);
    vec4 rotation = mix(a, dot(a, b) < 0.0 ? -b : b, share);
    rotation /= max(length(rotation), 1e-6);
    vec4 place = mix(from, to, share);

    world_position = place.xyz + turn(rotation, position * place.w);
    world_normal = turn(rotation, normal);
    color = mix(texelFetch(color_map, now, 0), texelFetch(color_map, next, 0), share);
    emission = mix(texelFetch(emission_map, now, 0), texelFetch(emission_map, next, 0),
                   share).rgb;
    gl_Position = view_projection * vec4(world_position, 1.0);
}
