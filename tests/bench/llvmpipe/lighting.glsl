// Lights the G-buffer.
#ifdef VERTEX
void main()
{
    gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1);
}
#else
uniform sampler2D first_map, second_map;
out vec4 color;

void main()
{
    vec4 albedo = texelFetch(first_map, ivec2(gl_FragCoord.xy), 0);
    vec3 normal = normalize(texelFetch(second_map, ivec2(gl_FragCoord.xy), 0).xyz - 0.5);
    vec3 light = shade(albedo.rgb, normal, -normalize(ray_through(gl_FragCoord.xy)), 1);
    color = develop(albedo.a > 0 ? light : backdrop(gl_FragCoord.xy));
}
#endif
