// The skinned mesh, from the sun (SHADOW) or the eye (MESH), and what lies behind it (GROUND).
#if defined(VERTEX) && defined(GROUND)
void main()
{
    gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0.99999, 1);
}
#elif defined(VERTEX)
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 rest_normal;
layout(location = 2) in vec2 rest_uv;
layout(location = 3) in vec4 weights;
layout(location = 4) in uvec4 joints;
uniform mat4x3 palette[32];
out vec3 place, normal;
out vec2 uv;

void main()
{
    mat4x3 skin = palette[joints.x] * weights.x + palette[joints.y] * weights.y +
                  palette[joints.z] * weights.z + palette[joints.w] * weights.w;
    place = skin * vec4(position, 1) - EYE;
#ifdef SHADOW
    gl_Position = vec4(from_sun(place), 1);
#else
    normal = mat3(skin) * rest_normal;
    uv = rest_uv;
    gl_Position = project(place);
#endif
}
#elif defined(SHADOW)
void main()
{
}
#else
uniform sampler2D first_map;
uniform sampler2DShadow second_map;
out vec4 color;

// Four filtered look-ups. On the ground the renderer's filter is four times as large.
float sunlight(vec3 place, float spread)
{
    vec3 at = min(from_sun(place), 1) * 0.5 + 0.5;
    vec3 step = vec3(spread, -spread, 0) / textureSize(second_map, 0).x;
    return (texture(second_map, at + step.xxz) + texture(second_map, at + step.xyz) +
            texture(second_map, at + step.yxz) + texture(second_map, at + step.yyz)) / 4;
}

#ifdef GROUND
void main()
{
    vec3 ray = ray_through(gl_FragCoord.xy);
    vec3 light = backdrop(gl_FragCoord.xy);
    if (ray.y < 0) {
        vec3 place = ray * (-EYE.y / ray.y);
        float lit = 0.5 + TO_SUN.y * sunlight(place, 1.4);
        vec2 away = (place + EYE).xz / (2.6 * EYE.z * 360 / SCALE);
        float spread = 1 + dot(away, away);
        light = mix(light * lit / (0.5 + TO_SUN.y), vec3(0.2 * lit), 1 / (spread * spread));
    }
    color = develop(light);
}
#else
in vec3 place, normal;
in vec2 uv;

void main()
{
    vec3 unit = normalize(normal);
    color = develop(shade(texture(first_map, uv).rgb, unit, -normalize(place), sunlight(place + unit * 0.015, 0.7)));
}
#endif
#endif
