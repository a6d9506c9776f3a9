#version 330 core
// The renderer's "plain" look, for the shaders here. Places are from the eye, which looks along -Z.
const vec2 SIZE = vec2(1280, 720);
const float SCALE = 360 / tan(radians(20.0));
const float NEAR = 0.5, FAR = 1000;
const vec3 EYE = vec3(0, 1.3, 5);
const vec3 TO_SUN = vec3(-2, 6, 3) / 7;
const vec3 TO_SKY = normalize(vec3(0.25, 0.8, 0.55));

vec4 project(vec3 place)
{
    return vec4(place.xy * SCALE * 2 / SIZE, (-place.z * (FAR + NEAR) - 2 * FAR * NEAR) / (FAR - NEAR), -place.z);
}

vec3 ray_through(vec2 pixel)
{
    return vec3((pixel - SIZE / 2) / SCALE, -1);
}

// From -1 to 1 across the shadow map.
vec3 from_sun(vec3 place)
{
    const vec3 right = normalize(cross(vec3(0, 1, 0), TO_SUN));
    return (place + EYE - vec3(0, 1.35, 0)) * mat3(right / 1.35, cross(TO_SUN, right) / 1.35, TO_SUN / -8);
}

vec3 backdrop(vec2 pixel)
{
    vec2 place = pixel * 2 / SIZE - 1;
    float fall = 1 - 0.15 * dot(place, place);
    return vec3(0.03, 0.04, 0.06) * fall * fall;
}

vec3 sky(vec3 direction)
{
    return mix(vec3(0.22, 0.16, 0.13), vec3(0.5), 0.5 + 0.5 * dot(direction, TO_SKY));
}

vec3 shade(vec3 albedo, vec3 normal, vec3 to_eye, float sunlight)
{
    const float alpha = 0.25;
    vec3 halfway = to_eye + TO_SUN;
    float square = dot(halfway, halfway);
    float along = dot(normal, halfway);
    float lobe = square + along * along * (alpha * alpha - 1);
    float highlight = alpha * alpha * square / (lobe * lobe * (alpha + 0.5));
    float grazing = 1 - max(dot(normal, to_eye), 0);
    float reflectance = mix(0.04, 1, grazing * grazing * grazing * grazing / 4);
    return (albedo + 0.04 * highlight) * max(dot(normal, TO_SUN), 0) * sunlight + albedo * sky(normal) +
           reflectance * sky(reflect(-to_eye, normal));
}

vec4 develop(vec3 light)
{
    float peak = max(max(light.r, light.g), max(light.b, 0.75));
    float new_peak = 1 - 0.0625 / (peak - 0.5);
    light = mix(vec3(new_peak), light * new_peak / peak, 1 / (1 + 0.07 * (peak - new_peak)));
    return vec4(1.055 * pow(light, vec3(1 / 2.4)) - 0.055, 1);
}
