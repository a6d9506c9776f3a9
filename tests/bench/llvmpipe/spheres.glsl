// Point sprites into a G-buffer, with each pixel's true depth and normal.
#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in float size;
layout(location = 2) in vec3 color;
flat out vec4 sphere;
flat out vec3 albedo;

void main()
{
    sphere = vec4(position - EYE, size / 2);
    albedo = color;
    gl_Position = project(sphere.xyz);
    float slope = max(abs(sphere.x), abs(sphere.y)) / sphere.z;
    gl_PointSize = size * SCALE / -sphere.z * sqrt(1 + slope * slope) + 0.5;
}
#else
flat in vec4 sphere;
flat in vec3 albedo;
layout(location = 0) out vec4 albedo_plane;
layout(location = 1) out vec4 normal_plane;

void main()
{
    vec3 ray = normalize(ray_through(gl_FragCoord.xy));
    vec3 miss = ray * dot(ray, sphere.xyz) - sphere.xyz;
    float inside = sphere.w * sphere.w - dot(miss, miss);
    if (inside < 0) {
        discard;
    }
    vec3 from_center = miss - ray * sqrt(inside);
    gl_FragDepth = (sphere.z + from_center.z) / -16;
    albedo_plane = vec4(albedo, 1);
    normal_plane = vec4(from_center / sphere.w * 0.5 + 0.5, 1);
}
#endif
