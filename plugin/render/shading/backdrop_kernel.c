/* What shows where no primitive does: a ground that fades into the backdrop around the subject.
 * As far as the background is transparent, both are too, and the ground catches shadows. */
#include "render/shading/light_lanes.h"

enum { GROUND_SHADOW_RADIUS = 4 };

/* The ground is half faded this many times the subject's radius away. */
#define STAGE_RADIUS 2.6F

/* The background colour at the centre, and darker toward the corners. */
LANE_INLINE vvec3 backdrop_at(const frame *work, vfloat x, vfloat y)
{
    const view *seen = &work->sorted->seen;
    const vfloat across = x * (1 / seen->center[0]) - 1.0F;
    const vfloat down = y * (1 / seen->center[1]) - 1.0F;
    const vfloat fall = 1.0F - 0.15F * (across * across + down * down);
    return v3_scale(v3_splat(work->lights->look->background), fall * fall);
}

/* The share of a pixel that lines cover. `width` is the pixel's, in spaces between lines. */
LANE_INLINE vfloat grid_lines(vfloat place, vfloat width)
{
    const vfloat held = vclamp(place, vsplat(-1e6F), vsplat(1e6F));
    const vfloat away = vabs(held - vfloor(held + 0.5F));
    const vfloat half = 0.008F + width;
    return vsaturate(half - away) * vsaturate(1.0F - 2.5F * width) * (0.022F / (half * half));
}

LANE_INLINE vvec3 ground_albedo(const frame *work, vvec3 offset, vfloat depth)
{
    const lighting *lights = work->lights;
    const view *seen = &work->sorted->seen;
    /* A step down the screen moves a point on the ground along its line of sight. */
    const vfloat pixel = depth * (lights->grid_density / seen->scale);
    const vfloat stretch = depth * (lights->ground[1] * lights->grid_density);
    const vfloat along_x = grid_lines(offset.x * lights->grid_density + lights->grid_phase[0],
                                      pixel + vabs(offset.x * stretch));
    const vfloat along_z = grid_lines(offset.z * lights->grid_density + lights->grid_phase[1],
                                      pixel + vabs(offset.z * stretch));
    const vfloat lines = vsaturate(vmax(along_x, along_z));
    return v3_scale(v3_splat(lights->look->ground.color),
                    1.0F + lines * (3 * lights->look->ground.grid));
}

LANE_INLINE vvec3 lamps_on_ground(const frame *work, vvec3 offset)
{
    vvec3 sum = v3_grey(vsplat(0));
    for (uint32_t index = 0; index < work->lights->look->lights.count; index++) {
        vvec3 toward;
        const vvec3 color =
            lamp_light(work, &work->lights->look->lights.items[index], offset, &toward);
        sum = v3_add_scaled(sum, color, vmax(toward.y, vsplat(0)));
    }
    return sum;
}

/* Shadows fall on the faded ground too, as a share of the light that it would have had. That
 * share is written to `dimming`. */
LANE_INLINE vvec3 light_ground(const frame *work, const surface *ground, vvec3 backdrop,
                               vfloat *dimming)
{
    const lighting *lights = work->lights;
    const float facing = lights->toward_sun[1] > 0 ? lights->toward_sun[1] : 0;
    const vvec3 sun = v3_scale(v3_splat(lights->sun_color), vsplat(facing));
    const vvec3 sky = v3_splat(lights->sky_color);
    const vfloat sunlight =
        work->shadows ? sunlight_at(work, ground->offset, GROUND_SHADOW_RADIUS) : vsplat(1);
    const vvec3 light = v3_scale(v3_add_scaled(sky, sun, sunlight), ground->openness);
    const float full = lights->sky_color[1] + lights->sun_color[1] * facing;
    *dimming = full > 1e-9F ? light.y * (1 / full) : vsplat(1);

    const float per_radius = 1 / (lights->reach * STAGE_RADIUS);
    const vfloat x = (ground->offset.x - lights->focus[0]) * per_radius;
    const vfloat z = (ground->offset.z - lights->focus[2]) * per_radius;
    const vfloat spread = 1.0F + (x * x + z * z);
    const vfloat presence = vsaturate(1.0F / (spread * spread));
    const vvec3 faded =
        v3_mix(v3_scale(backdrop, *dimming), v3_multiply(ground->albedo, light), presence);
    return v3_add(faded, v3_multiply(ground->albedo, lamps_on_ground(work, ground->offset)));
}

static void store_backdrop(const frame *work, const tile_scratch *tile, const surface *ground,
                           vmask is_ground, int32_t x, int32_t y)
{
    const vfloat zero = vsplat(0);
    const view *camera = &work->sorted->seen;
    const vfloat inverse_depth = vselect(is_ground, ground->inverse_depth, zero);
    const vvec3 point =
        view_unproject(camera, pixel_centers(tile->left + x), vsplat((float)(tile->top + y) + 0.5F),
                       vselect(is_ground, inverse_depth, vsplat(1)));
    const surface seen = {
        .offset = view_to_world_axes(camera, point),
        .normal = {zero, vselect(is_ground, vsplat(1), zero), zero},
        .albedo = v3_select(is_ground, ground->albedo, v3_grey(zero)),
        .openness = vselect(is_ground, ground->openness, vsplat(1)),
        .inverse_depth = inverse_depth,
        .id = vselect_int(is_ground, vsplat_int(FLN_ID_GROUND), vsplat_int(FLN_ID_BACKDROP))};
    const vint pixel[] = {vlane_index() + (tile->left + x), vsplat_int(tile->top + y)};
    KERNEL(store_surfaces)
    (work, &seen, pixel, vmask_bits(vless_int(vlane_index() + x, vsplat_int(tile->width))));
}

/* Returns the light as if the background were opaque, and sets how dark the shadow is. */
LANE_INLINE vvec3 shade_pixels(const frame *work, const tile_scratch *tile, int32_t x, int32_t y,
                               bool is_occluded, vfloat *shadow)
{
    const view *seen = &work->sorted->seen;
    const vfloat columns = pixel_centers(tile->left + x);
    const vfloat row = vsplat((float)(tile->top + y) + 0.5F);
    vvec3 color = backdrop_at(work, columns, row);
    surface ground;
    ground.inverse_depth = plane_at(work->lights->ground, columns, row);
    ground.albedo = color;
    ground.openness = vsplat(1);
    const vmask is_ground = vless(vsplat(1e-6F / work->lights->distance), ground.inverse_depth);
    if (vany(is_ground)) {
        const vvec3 point = view_unproject(seen, columns, row, ground.inverse_depth);
        ground.offset = view_to_world_axes(seen, point);
        ground.albedo = ground_albedo(work, ground.offset, point.z);
        ground.openness = is_occluded ? openness_at(work, columns, row, point.z) : vsplat(1);
        vfloat dimming;
        color = v3_select(is_ground, light_ground(work, &ground, color, &dimming), color);
        *shadow = vselect(is_ground, vsaturate(1.0F - dimming), vsplat(0));
    }
    if (work->wants_materials) {
        store_backdrop(work, tile, &ground, is_ground, x, y);
    }
    return color;
}

void KERNEL(shade_backdrop)(const frame *work, tile_scratch *tile)
{
    const bool is_occluded =
        work->occlusion && occlusion_reaches(work->occlusion, tile->left, tile->top);
    const float opacity = work->lights->opacity;
    for (int32_t y = 0; y < tile->height; y++) {
        for (int32_t x = 0; x < tile->width; x += LANES) {
            const int32_t at = y * TILE_WIDTH + x;
            const vfloat share = vload(tile->uncovered + at);
            const vmask shows = vless(vsplat(0), share);
            vvec3 light = v3_grey(vsplat(0));
            vfloat shadow = vsplat(0);
            if (vany(shows)) {
                light = v3_select(
                    shows,
                    v3_scale(shade_pixels(work, tile, x, y, is_occluded, &shadow), share * opacity),
                    light);
            }
            v3_store(tile->light + at, TILE_PIXELS, light);
            vstore(tile->light + TILE_ALPHA + at, share * (opacity + (1 - opacity) * shadow));
        }
    }
}
