/* The light that a surface sends to the eye, with one point in each lane. */
#pragma once

#include "render/shading/light_lanes.h"

enum { SHADOW_RADIUS = 2 };

/* Lambert, and a GGX highlight whose visibility and Fresnel terms are folded into 1 / (l.h)^2. */
LANE_INLINE vvec3 reflect_light(const surface *seen, vvec3 to_eye, vvec3 to_light, vfloat facing)
{
    const vfloat roughness = vmax(1.0F - seen->smoothness, vsplat(0.2F));
    const vfloat alpha = roughness * roughness;
    const vfloat half_square = vmax(2.0F + 2.0F * v3_dot(to_eye, to_light), vsplat(0.4F));
    const vfloat along = v3_dot(seen->normal, v3_add(to_eye, to_light));
    const vfloat lobe = vmax(half_square + along * along * (alpha * alpha - 1.0F), alpha * alpha);
    const vfloat highlight = alpha * alpha * half_square / (lobe * lobe * (alpha + 0.5F));
    return v3_scale(v3_add_scaled(seen->albedo, seen->specular, highlight), facing);
}

/* Normal-offset shadows: samples a little off the surface, so that it does not shadow itself. */
LANE_INLINE vvec3 sun_light(const frame *work, const surface *seen, vvec3 to_eye)
{
    const vvec3 to_sun = v3_splat(work->lights->toward_sun);
    vfloat facing = vmax(v3_dot(seen->normal, to_sun), vsplat(0));
    if (work->shadows && vany(vless(vsplat(0), facing))) {
        const vfloat lift = (2.4F - 1.6F * facing * facing) * (1 / work->shadows->seen.scale);
        facing *= sunlight_at(work, v3_add_scaled(seen->offset, seen->normal, lift), SHADOW_RADIUS);
    }
    facing *= 0.6F + 0.4F * seen->openness;
    return v3_multiply(reflect_light(seen, to_eye, to_sun, facing),
                       v3_splat(work->lights->sun_color));
}

LANE_INLINE vvec3 sky_toward(const lighting *lights, vvec3 direction)
{
    const vfloat share = 0.5F + 0.5F * v3_dot(direction, v3_splat(lights->toward_sky));
    return v3_mix(v3_splat(lights->bounce_color), v3_splat(lights->sky_color), share);
}

LANE_INLINE vvec3 sky_light(const lighting *lights, const surface *seen, vvec3 to_eye)
{
    const vfloat facing = vsaturate(v3_dot(seen->normal, to_eye));
    const vfloat grazing = (1.0F - facing) * (1.0F - facing);
    const vvec3 mirrored = v3_sub(v3_scale(seen->normal, 2.0F * facing), to_eye);
    const vvec3 reflectance =
        v3_mix(seen->specular, v3_grey(vsplat(1)), grazing * grazing * seen->smoothness * 0.5F);
    const vvec3 sky = v3_add(v3_multiply(sky_toward(lights, seen->normal), seen->albedo),
                             v3_multiply(sky_toward(lights, mirrored), reflectance));
    const vfloat rim =
        vsaturate(v3_dot(seen->normal, v3_splat(lights->toward_rim)) + 0.15F) * grazing;
    const vvec3 rim_color =
        v3_multiply(v3_splat(lights->rim_color), v3_add(seen->albedo, v3_grey(vsplat(0.25F))));
    /* What hides the sky is mostly the same surface, so creases keep its colour. */
    const vvec3 open =
        v3_add_scaled(v3_grey(seen->openness), v3_multiply(seen->albedo, seen->albedo),
                      0.6F - 0.6F * seen->openness);
    return v3_multiply(v3_add_scaled(sky, rim_color, 2.0F * rim * seen->openness), open);
}

LANE_INLINE vvec3 light_surface(const frame *work, const surface *seen)
{
    const vvec3 to_eye = v3_normalize(v3_scale(seen->offset, vsplat(-1)));
    vvec3 light = v3_add(sun_light(work, seen, to_eye), sky_light(work->lights, seen, to_eye));
    for (uint32_t index = 0; index < work->lights->look->lights.count; index++) {
        vvec3 toward;
        const vvec3 color =
            lamp_light(work, &work->lights->look->lights.items[index], seen->offset, &toward);
        const vfloat facing = vmax(v3_dot(seen->normal, toward), vsplat(0));
        light = v3_add(light, v3_multiply(reflect_light(seen, to_eye, toward, facing), color));
    }
    return v3_limit(v3_add(light, seen->emission), MOST_EMISSION);
}
