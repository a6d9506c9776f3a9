/* A liquid's surface: Fresnel reflection, refraction of what is behind, and Beer's absorption. */
#include "base/lanes_records.h"
#include "render/shading/liquid.h"
#include "render/shading/reflection_lanes.h"
#include "render/shading/tile_lanes.h"

/* The thickness that a weight of 1 stands for, in radii, if particles are a diameter apart. */
#define THICKNESS_PER_WEIGHT (24 / (3.14159265F * LIQUID_REACH * LIQUID_REACH))
/* Half of the light is scattered in this many times the clarity. */
#define HALF_SCATTERED 9.0F
/* A refracted ray is followed for at most this many radii behind the liquid, and as many in it. */
#define LONGEST_RAY 12.0F

/* Over a transparent background, the colour of what passes is that of a backdrop this bright. */
#define ASSUMED_BACKDROP 0.3F

/* To within 0.001, for `base` from 0 to 1 and `exponent` from 0 up. */
LANE_INLINE vfloat power(vfloat base, vfloat exponent)
{
    const vint bits = vbits(vclamp(base, vsplat(1e-3F), vsplat(1)));
    const vfloat mantissa = vto_float(bits & 0x7FFFFF) * 0x1p-23F;
    const vfloat logarithm = vto_float((bits >> 23) - 127) + mantissa +
                             mantissa * (1.0F - mantissa) * (0.42286F - 0.15639F * mantissa);
    const vfloat scaled = vmax(logarithm * exponent, vsplat(-60));
    const vfloat whole = vfloor(scaled);
    const vfloat part = scaled - whole;
    return vfrom_bits((vto_int(whole) + 127) << 23) *
           (1.0F + part - part * (1.0F - part) * (0.30411F + 0.07902F * part));
}

/* The smaller of the steps to the two neighbours, so that an edge does not tilt the surface. */
LANE_INLINE vfloat depth_slope(const float *center, ptrdiff_t step)
{
    const vfloat own = vload(center);
    const vfloat ahead = vload(center + step) - own;
    const vfloat behind = own - vload(center - step);
    const vfloat smaller = vselect(vless(vabs(ahead), vabs(behind)), ahead, behind);
    return vselect(vless(vabs(smaller), own * 0.5F), smaller, vsplat(0));
}

typedef struct liquid_point {
    vfloat x, y;  /* on screen */
    vvec3 place;  /* in view space */
    vvec3 normal; /* likewise */
    vfloat radius;
    vfloat thickness;
    vfloat cover;
    vfloat clarity;
    vfloat refraction;
} liquid_point;

/* Toward its outline the surface turns away from the eye, as the edge of a drop does. */
LANE_INLINE void find_surface(const frame *work, ptrdiff_t pixel, liquid_point *point)
{
    const liquid_map *map = work->liquid;
    const view *seen = &work->sorted->seen;
    const float *weights = map->weight + pixel;
    const vfloat weight = vload(weights);
    const vfloat fall_x = (vload(weights - 1) - vload(weights + 1)) * 0.5F;
    const vfloat fall_y = (vload(weights - map->pitch) - vload(weights + map->pitch)) * 0.5F;
    const vfloat fall = vsqrt(fall_x * fall_x + fall_y * fall_y) + 1e-6F;
    const vfloat inset = (weight - LIQUID_EDGE_WEIGHT) / fall;
    const vmask is_wet = vless(vsplat(0), vload(map->inverse_depth + pixel));
    const vfloat inverse_depth = vselect(is_wet, vload(map->inverse_depth + pixel), vsplat(1));
    point->cover = vselect(is_wet, vsaturate(inset + 0.5F), vsplat(0));
    point->thickness = weight * point->radius * THICKNESS_PER_WEIGHT;
    point->place = view_unproject(seen, point->x, point->y, inverse_depth);

    const vfloat across = depth_slope(map->inverse_depth + pixel, 1);
    const vfloat down = depth_slope(map->inverse_depth + pixel, map->pitch);
    const vvec3 plane = {across * -seen->scale, down * -seen->scale,
                         across * (point->x - seen->center[0]) +
                             down * (point->y - seen->center[1]) - inverse_depth};
    const vfloat radius = vmax(point->radius * inverse_depth * seen->scale, vsplat(1));
    const vfloat sine = 0.95F / (1.0F + 2.0F * vmax(inset, vsplat(0)) / radius) *
                        vsaturate(1.0F - 0.25F * inset / radius);
    const vfloat tilt = sine * sine / vsqrt(1.0F - sine * sine) / fall;
    point->normal = v3_normalize(v3_add(v3_normalize(v3_scale(plane, point->place.z)),
                                        (vvec3){fall_x * tilt, fall_y * tilt, vsplat(0)}));
}

/* Takes what does not vary within a liquid from the nearest particle of each covered pixel. */
LANE_INLINE void describe_nearest(const frame *work, const int32_t *nearest, liquid_point *point,
                                  surface *seen)
{
    float clarity[LANES] = {0};
    float refraction[LANES] = {0};
    float velocity[3 * LANES] = {0};
    int32_t ids[LANES] = {0};
    for (uint32_t bits = vmask_bits(vless(vsplat(0), point->cover)); bits; bits &= bits - 1) {
        const int lane = __builtin_ctz(bits);
        const batch *source = geometry_batch_of(work->sorted->shapes, (uint32_t)nearest[lane]);
        const size_t index = (uint32_t)nearest[lane] - source->first;
        clarity[lane] = source->set->clarity;
        refraction[lane] = source->set->refraction;
        ids[lane] = (int32_t)(source->first_id + index);
        for (size_t axis = 0; source->set->velocities && axis < 3; axis++) {
            velocity[axis * LANES + lane] = source->set->velocities[3 * index + axis];
        }
    }
    point->clarity =
        vselect(vless(vsplat(0), vload(clarity)), vload(clarity), 8.0F * point->radius + 1e-9F);
    point->refraction = vmax(vload(refraction), vsplat(1));
    seen->id = vload_int(ids);
    seen->shift = v3_scale(v3_load(velocity, LANES), vsplat(work->next_seconds));
}

typedef struct premultiplied {
    vvec3 light;
    vfloat alpha;
} premultiplied;

/* In floats from the first tile's `light`. */
LANE_INLINE vint stored_pixel(const bins *sorted, vint x, vint y)
{
    const vint tile = y / TILE_HEIGHT * sorted->columns + x / TILE_WIDTH;
    return tile * (int32_t)(sizeof(liquid_tile) / sizeof(float)) +
           (y & (TILE_HEIGHT - 1)) * TILE_WIDTH + (x & (TILE_WIDTH - 1));
}

/* Bilinear. `straight` takes the place of whatever lies in front of the liquid. */
LANE_INLINE premultiplied picture_behind(const frame *work, const liquid_point *point, vfloat x,
                                         vfloat y, premultiplied straight)
{
    const view *seen = &work->sorted->seen;
    const liquid_tile *first = work->liquid->tiles;
    const vfloat last[] = {vsplat((float)seen->width - 1), vsplat((float)seen->height - 1)};
    const vfloat column = vclamp(x - 0.5F, vsplat(0), last[0]);
    const vfloat row = vclamp(y - 0.5F, vsplat(0), last[1]);
    premultiplied sum = straight;
    for (int corner = 0; corner < 4; corner++) {
        const vfloat left = vfloor(column) + (float)(corner & 1);
        const vfloat top = vfloor(row) + (float)(corner >> 1);
        const vint at =
            stored_pixel(work->sorted, vto_int(vmin(left, last[0])), vto_int(vmin(top, last[1])));
        const vfloat weight = vselect(
            vless(vgather(first->occluders.near, at) * (point->place.z - 8.0F * point->radius),
                  vsplat(1)),
            (1.0F - vabs(column - left)) * (1.0F - vabs(row - top)), vsplat(0));
        const vvec3 light = {vgather(first->light, at), vgather(first->light + TILE_PIXELS, at),
                             vgather(first->light + 2 * TILE_PIXELS, at)};
        sum.light = v3_add_scaled(sum.light, v3_sub(light, straight.light), weight);
        sum.alpha += (vgather(first->light + TILE_ALPHA, at) - straight.alpha) * weight;
    }
    return sum;
}

LANE_INLINE premultiplied refract(const frame *work, const liquid_point *point, vfloat far,
                                  premultiplied straight)
{
    const view *seen = &work->sorted->seen;
    const vvec3 ray = v3_normalize(point->place);
    const vfloat ratio = 1.0F / point->refraction;
    const vfloat facing = vsaturate(-v3_dot(point->normal, ray));
    const vfloat inside = vsqrt(1.0F - ratio * ratio * (1.0F - facing * facing));
    const vvec3 bent = v3_add_scaled(v3_scale(ray, ratio), point->normal, ratio * facing - inside);
    const vfloat longest = point->radius * LONGEST_RAY;
    const vfloat length =
        vclamp(1.0F / far - point->place.z, vsplat(0), vmin(point->thickness, longest) + longest);
    const vvec3 end = v3_add_scaled(point->place, bent, length);
    return picture_behind(work, point, end.x / end.z * seen->scale + seen->center[0],
                          end.y / end.z * seen->scale + seen->center[1], straight);
}

LANE_INLINE vfloat soft_box(vvec3 direction, const float toward[3], float edge)
{
    return vsaturate((v3_dot(direction, v3_splat(toward)) - edge) * 14.0F);
}

/* A tall, narrow lamp under `toward`, which draws a line down a falling stream. */
LANE_INLINE vfloat strip_light(vvec3 direction, const float toward[3])
{
    const vfloat along = direction.x * toward[0] + direction.z * toward[2];
    const vfloat across = direction.x * toward[2] - direction.z * toward[0];
    return vsaturate(2.0F - 7.0F * vabs(across) / vmax(along, vsplat(1e-6F))) *
           vsaturate(along * 1e3F) * vsaturate(2.0F - 2.6F * vabs(direction.y - 0.1F));
}

/* The lights have edges here, as studio lamps do, or nothing would shine. */
LANE_INLINE vvec3 surroundings(const lighting *lights, vvec3 direction)
{
    const vvec3 sky = v3_scale(sky_toward(lights, direction),
                               0.3F + vsaturate(direction.y * 6.0F) +
                                   22.0F * soft_box(direction, lights->toward_sky, 0.9F));
    const vvec3 lamps = v3_add_scaled(sky, v3_splat(lights->sun_color),
                                      24.0F * strip_light(direction, lights->toward_sun));
    return v3_add_scaled(lamps, v3_splat(lights->rim_color),
                         3.0F * strip_light(direction, lights->toward_rim));
}

/* Returns the share of each colour from behind that passes, and sets the surface's own light. */
LANE_INLINE vvec3 light_liquid(const frame *work, const liquid_point *point, vvec3 color,
                               vfloat glow, surface *seen, vvec3 *own)
{
    const vvec3 to_eye = v3_normalize(v3_scale(seen->offset, vsplat(-1)));
    const vfloat facing = vsaturate(v3_dot(seen->normal, to_eye));
    const vfloat contrast = (point->refraction - 1.0F) / (point->refraction + 1.0F);
    const vfloat grazing = (1.0F - facing) * (1.0F - facing);
    const vfloat fresnel = vmix(contrast * contrast, vsplat(1),
                                grazing * grazing * (1.0F - facing) * vsaturate(contrast * 10.0F));
    const vfloat depths = point->thickness / point->clarity;
    const vfloat clear = power(vsplat(0.5F), depths * (1 / HALF_SCATTERED));
    const vvec3 passed = {power(color.x, depths), power(color.y, depths), power(color.z, depths)};
    seen->albedo = v3_scale(color, 1.0F - clear);
    seen->specular = v3_grey(contrast * contrast);
    seen->emission = v3_limit(v3_scale(color, glow), MOST_EMISSION);
    const vvec3 mirrored = v3_sub(v3_scale(seen->normal, 2.0F * facing), to_eye);
    /* Lit from a little nearer the sun, it is clear of the shadows of its own particles. */
    surface lifted = *seen;
    lifted.offset =
        v3_add_scaled(seen->offset, v3_splat(work->lights->toward_sun), 8.0F * point->radius);
    *own =
        v3_add_scaled(light_surface(work, &lifted), surroundings(work->lights, mirrored), fresnel);
    return v3_scale(passed, clear * (1.0F - fresnel));
}

LANE_INLINE void shade_pixels(const frame *work, tile_scratch *tile, int32_t at,
                              liquid_point *point)
{
    const liquid_tile *wet = &work->liquid->tiles[tile->index];
    const view *camera = &work->sorted->seen;
    tile_occluders *hiding = &tile->occluders;
    surface seen = {.offset = view_to_world_axes(camera, point->place),
                    .normal = view_to_world_axes(camera, point->normal),
                    .smoothness = vsplat(1),
                    .openness = vsplat(1),
                    .inverse_depth = 1.0F / point->place.z};
    describe_nearest(work, wet->nearest + at, point, &seen);
    vvec3 own;
    const vvec3 passed =
        light_liquid(work, point, v3_limit(v3_load(wet->color + at, TILE_PIXELS), 1),
                     vload(wet->glow + at), &seen, &own);
    const vmask is_covered = vless(vsplat(0), point->cover);
    if (work->wants_materials) {
        KERNEL(store_surfaces)
        (work, &seen, (vint[]){vto_int(point->x), vto_int(point->y)},
         vmask_bits(vless_equal(vsplat(SOLID_ALPHA), point->cover)));
    }
    const premultiplied straight = {v3_load(tile->light + at, TILE_PIXELS),
                                    vload(tile->light + TILE_ALPHA + at)};
    const premultiplied behind = refract(work, point, vload(hiding->far + at), straight);
    /* One alpha passes all colours alike, so what passes beyond the least is added as light. */
    const vfloat least_passed = vmin(vmin(passed.x, passed.y), passed.z);
    const vfloat open = work->has_alpha ? 1.0F - behind.alpha : vsplat(0);
    const vvec3 light =
        v3_add_scaled(v3_add(own, v3_multiply(behind.light, passed)),
                      v3_sub(passed, v3_grey(least_passed)), open * ASSUMED_BACKDROP);
    const vfloat mean_passed = (passed.x + passed.y + passed.z) * (1.0F / 3);
    const vfloat alpha = 1.0F - least_passed * open;
    v3_store(tile->light + at, TILE_PIXELS,
             v3_select(is_covered, v3_mix(straight.light, light, point->cover), straight.light));
    vstore(tile->light + TILE_ALPHA + at,
           vselect(is_covered, vmix(straight.alpha, alpha, point->cover), straight.alpha));
    const vfloat veil = vload(hiding->veil + at);
    const vfloat transmittance = vload(hiding->transmittance + at);
    vstore(hiding->veil + at, vselect(is_covered, vmax(veil, seen.inverse_depth), veil));
    vstore(hiding->transmittance + at,
           transmittance *
               vselect(is_covered, vmix(vsplat(1), mean_passed, point->cover), vsplat(1)));
    if (work->glow) {
        add_glow(tile, vlane_index() + at, v3_scale(seen.emission, vsplat(work->lights->exposure)),
                 point->cover, LANES);
    }
}

void KERNEL(shade_liquid)(const frame *work, tile_scratch *tile)
{
    const liquid_map *map = work->liquid;
    const tile_occluders *hiding = &tile->occluders;
    for (int32_t y = 0; y < tile->height; y++) {
        for (int32_t x = 0; x < tile->width; x += LANES) {
            const int32_t at = y * TILE_WIDTH + x;
            liquid_point point = {.x = pixel_centers(tile->left + x),
                                  .y = vsplat((float)(tile->top + y) + 0.5F),
                                  .radius = vload(map->tiles[tile->index].radius + at)};
            find_surface(work, (ptrdiff_t)(tile->top + y) * map->pitch + tile->left + x, &point);
            /* The splats were hidden only by the farthest sample. */
            const vfloat depth = point.place.z - 3.0F * point.radius;
            const vfloat in_front = share_in_front(vload(hiding->near + at), depth, point.radius);
            point.cover *= vmix(vsplat(1), in_front, vload(hiding->near_share + at)) *
                           share_unveiled(hiding, at, depth);
            if (vany(vless(vsplat(0), point.cover))) {
                shade_pixels(work, tile, at, &point);
            }
        }
    }
}
