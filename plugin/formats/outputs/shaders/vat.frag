#version 330 core
// Plain two-sided lighting, in linear colour. Put your own material in its place.
in vec3 world_normal;
in vec4 color;
in vec3 emission;
out vec4 result;

void main()
{
    float lit = abs(dot(normalize(world_normal), normalize(vec3(0.4, 0.8, 0.45))));
    result = vec4(color.rgb * (0.35 + 0.65 * lit) + emission, color.a);
}
