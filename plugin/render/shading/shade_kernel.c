#include "render/shading/surface_lanes.h"

enum { SHADOW_RADIUS = 2 };

/* Emission up to this does not bloom. */
#define GLOW_THRESHOLD 0.9F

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

LANE_INLINE void add_to_pixels(float *channels, vint pixels, vvec3 light, uint32_t count)
{
    int32_t at[LANES];
    float values[3 * LANES];
    vstore_int(at, pixels);
    if (count == LANES && vall(vequal_int(pixels, vlane_index() + at[0]))) {
        v3_store(channels + at[0], TILE_PIXELS,
                 v3_add(v3_load(channels + at[0], TILE_PIXELS), light));
        return;
    }
    v3_store(values, LANES, light);
    for (uint32_t lane = 0; lane < count; lane++) {
        channels[at[lane]] += values[lane];
        channels[TILE_PIXELS + at[lane]] += values[LANES + lane];
        channels[2 * TILE_PIXELS + at[lane]] += values[2 * LANES + lane];
    }
}

/* Bloom is taken from each fragment, so that a spark smaller than a pixel glows too. */
LANE_INLINE void add_glow(tile_scratch *tile, vint pixels, vvec3 emission, vfloat share,
                          uint32_t count)
{
    const vfloat peak =
        vmax(vmax(emission.x, emission.y), vmax(emission.z, vsplat(GLOW_THRESHOLD)));
    if (vany(vless(vsplat(GLOW_THRESHOLD), peak))) {
        if (!tile->glows) {
            memset(tile->glow, 0, sizeof tile->glow);
            tile->glows = true;
        }
        add_to_pixels(tile->glow, pixels,
                      v3_scale(emission, share * (peak - GLOW_THRESHOLD) / peak), count);
    }
}

LANE_INLINE void shade_vector(const frame *work, tile_scratch *tile, const batch *source,
                              uint32_t first)
{
    const uint32_t count = (uint32_t)lesser(LANES, (int32_t)(tile->chosen.count - first));
    const vint items = vload_int(tile->chosen.primitives + first) - (int32_t)source->first;
    const vint places = vload_int(tile->chosen.places + first);
    const vint across = places & (TILE_WIDTH * SUBPIXELS - 1);
    const vint down = places >> PLACE_Y_SHIFT & (TILE_HEIGHT * SUBPIXELS - 1);
    const vfloat x = vto_float(across) * (1.0F / SUBPIXELS) + (float)tile->left;
    const vfloat y = vto_float(down) * (1.0F / SUBPIXELS) + (float)tile->top;

    surface seen;
    seen.alpha = vsplat(1);
    seen.inverse_depth = vfrom_bits(vload_int(tile->chosen.inverse_depth + first));
    const vvec3 point = view_unproject(&work->sorted->seen, x, y, seen.inverse_depth);
    seen.offset = view_to_world_axes(&work->sorted->seen, point);
    seen.openness =
        work->occlusion && source->casts_shadow ? openness_at(work, x, y, point.z) : vsplat(1);
    if (source->kind == BATCH_MESH) {
        describe_mesh(work, source, items, point.z, tile->blends, &seen);
    } else if (source->kind == BATCH_QUADS) {
        describe_quad(work, source, items, &seen);
    } else {
        describe_sphere(work, source, items, point, &seen);
    }

    if (work->wants_materials) {
        const vmask is_center = vequal_int(across & (SUBPIXELS - 1), vsplat_int(SUBPIXELS / 2));
        const surface stored = seen;
        KERNEL(store_surfaces)
        (work, &stored, (vint[]){vto_int(x), vto_int(y)},
         vmask_bits(is_center & vless_equal(vsplat(SOLID_ALPHA), seen.alpha)));
    }
    if (work->wants_light) {
        const vint pixels = (down >> SUBPIXEL_BITS) * TILE_WIDTH + (across >> SUBPIXEL_BITS);
        const vfloat share = vto_float((vint)((vuint)places >> PLACE_COUNT_SHIFT)) *
                             (1 / (float)work->layer_count) * seen.alpha;
        vvec3 light = light_surface(work, &seen);
        if (tile->blends) {
            light = v3_sub(light, (vvec3){vgather(tile->behind, pixels),
                                          vgather(tile->behind, pixels + TILE_PIXELS),
                                          vgather(tile->behind, pixels + 2 * TILE_PIXELS)});
        }
        add_to_pixels(tile->light, pixels, v3_scale(light, share), count);
        if (work->glow) {
            add_glow(tile, pixels, v3_scale(seen.emission, vsplat(work->lights->exposure)), share,
                     count);
        }
    }
}

/* A tile's spheres are scattered through their arrays, so their colours are prefetched. */
LANE_INLINE void prefetch_colors(const fragment_list *list, const batch *source, uint32_t first)
{
    const float *colors = source->kind == BATCH_SPHERES ? source->set->arrays.colors : NULL;
    const size_t width = colors && source->set->colors_have_alpha ? 4 : 3;
    for (uint32_t index = first; colors && index < first + LANES && index < list->count;
         index += 2) {
        __builtin_prefetch(colors + width * ((uint32_t)list->primitives[index] - source->first));
    }
}

void KERNEL(shade_fragments)(const frame *work, tile_scratch *tile, const batch *source)
{
    for (uint32_t first = 0; first < tile->chosen.count; first += LANES) {
        prefetch_colors(&tile->chosen, source, first + 2 * MAX_LANES);
        shade_vector(work, tile, source, first);
    }
}
