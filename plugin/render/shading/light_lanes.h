/* How much light reaches a point, with one point in each lane. */
#pragma once

#include "base/lanes_records.h"
#include "render/scene/view_lanes.h"
#include "render/shading/frame.h"

/* What the G-buffer holds about a point. */
typedef struct surface {
    vvec3 offset; /* from the eye, along the world's axes */
    vvec3 shift;  /* how far it moves by the next frame */
    vvec3 normal;
    vvec3 albedo;
    vvec3 specular;
    vvec3 emission;
    vfloat smoothness;
    vfloat alpha;
    vfloat openness;
    vfloat inverse_depth;
    vint id;
} surface;

LANE_INLINE vvec3 v3_multiply(vvec3 a, vvec3 b)
{
    return (vvec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

LANE_INLINE vvec3 v3_grey(vfloat value)
{
    return (vvec3){value, value, value};
}

LANE_INLINE vfloat v3_peak(vvec3 value)
{
    return vmax(vmax(value.x, value.y), value.z);
}

#define MOST_EMISSION 1e6F

/* NaN becomes 0. */
LANE_INLINE vvec3 v3_limit(vvec3 value, float most)
{
    return (vvec3){vclamp(value.x, vsplat(0), vsplat(most)),
                   vclamp(value.y, vsplat(0), vsplat(most)),
                   vclamp(value.z, vsplat(0), vsplat(most))};
}

LANE_INLINE vfloat tent(vfloat place, int tap, int radius)
{
    return (float)radius - vabs(place + (float)(radius - 1 - tap));
}

LANE_INLINE vfloat weight_if_nearer(vfloat caster, vfloat inverse_depth, vfloat weight)
{
    return vselect(vless(inverse_depth, caster), weight, vsplat(0));
}

/* The share of sunlight at a point, under a tent filter whose `radius` is 2 or 4 texels. */
LANE_INLINE vfloat sunlight_at(const frame *work, vvec3 offset, const int radius)
{
    const depth_map *map = work->shadows;
    const view *sun = &map->seen;
    const vvec3 from_sun =
        v3_add(offset, v3_sub(v3_splat(work->sorted->seen.eye), v3_splat(sun->eye)));
    const vfloat x = v3_dot(from_sun, v3_splat(sun->right)) * sun->scale + (sun->center[0] + 7.5F);
    const vfloat y = v3_dot(from_sun, v3_splat(sun->down)) * sun->scale + (sun->center[1] + 7.5F);
    const vmask on_map = vless(vsplat(0), x) & vless(x, vsplat((float)sun->width + 16)) &
                         vless(vsplat(0), y) & vless(y, vsplat((float)sun->height + 16));
    if (!vany(on_map)) {
        return vsplat(1);
    }
    const vfloat inverse_depth = vmax(-v3_dot(from_sun, v3_splat(sun->ahead)), vsplat(0));
    const vint column = vto_int(vselect(on_map, x, vsplat(0)));
    const vint row = vto_int(vselect(on_map, y, vsplat(0)));
    const vfloat across = x - vto_float(column);
    const vfloat down = y - vto_float(row);
    const vint corner = (row - (7 + radius)) * map->pitch + (column - (7 + radius));
    vfloat hidden = vsplat(0);
    for (int line = 0; line < 2 * radius; line++) {
        vfloat sum = vsplat(0);
        for (int tap = 0; tap < 2 * radius; tap += 4) {
            const vquat casters =
                vgather_four(map->inverse_depth + line * map->pitch + tap, corner);
            sum += weight_if_nearer(casters.x, inverse_depth, tent(across, tap, radius)) +
                   weight_if_nearer(casters.y, inverse_depth, tent(across, tap + 1, radius)) +
                   weight_if_nearer(casters.z, inverse_depth, tent(across, tap + 2, radius)) +
                   weight_if_nearer(casters.w, inverse_depth, tent(across, tap + 3, radius));
        }
        hidden += sum * tent(down, line, radius);
    }
    const float total = (float)(radius * radius * radius * radius);
    return vselect(on_map, vmax(1.0F - hidden * (1 / total), vsplat(0)), vsplat(1));
}

typedef struct weighted_sum {
    vfloat sum, weight;
} weighted_sum;

LANE_INLINE void add_cell(weighted_sum *total, vfloat cell, vfloat share, vfloat depth)
{
    const vfloat likeness = vmax(1.0F - vabs(cell * depth - 1.0F) * 80.0F, vsplat(0.002F));
    const vfloat weight = (share + 0.01F) * likeness;
    total->sum += weight * vto_float(FULLY_OPEN - (vbits(cell) & FULLY_OPEN));
    total->weight += weight;
}

/* Blends the four cells around a pixel, favouring those on its own surface. */
LANE_INLINE vfloat openness_at(const frame *work, vfloat x, vfloat y, vfloat depth)
{
    const occlusion_map *map = work->occlusion;
    const view *coarse = &map->depth.seen;
    const float per_pixel = 1 / (float)(1 << map->shift);
    const vfloat across =
        vclamp(x * per_pixel - 0.5F, vsplat(0), vsplat((float)coarse->width - 1.01F));
    const vfloat down =
        vclamp(y * per_pixel - 0.5F, vsplat(0), vsplat((float)coarse->height - 1.01F));
    const vint corner = vto_int(down) * coarse->width + vto_int(across);
    const vfloat right = across - vto_float(vto_int(across));
    const vfloat below = down - vto_float(vto_int(down));
    const vquat upper = vgather_four(map->cells, corner);
    const vquat lower = vgather_four(map->cells + coarse->width, corner);
    weighted_sum hidden = {vsplat(0), vsplat(0)};
    add_cell(&hidden, upper.x, (1.0F - right) * (1.0F - below), depth);
    add_cell(&hidden, upper.y, right * (1.0F - below), depth);
    add_cell(&hidden, lower.x, (1.0F - right) * below, depth);
    add_cell(&hidden, lower.y, right * below, depth);
    const float strength = work->lights->look->sky.occlusion * (2.2F / FULLY_OPEN);
    return vmax(1.0F - strength * hidden.sum / hidden.weight, vsplat(0.15F));
}

/* Returns a point light's colour at `offset`, and sets the way toward it. */
LANE_INLINE vvec3 lamp_light(const frame *work, const light_settings *lamp, vvec3 offset,
                             vvec3 *toward)
{
    const vvec3 way =
        v3_sub(v3_sub(v3_splat(lamp->position), v3_splat(work->sorted->seen.eye)), offset);
    const vfloat per_square = 1.0F / vmax(v3_dot(way, way), vsplat(1e-12F));
    *toward = v3_scale(way, vsqrt(per_square));
    return v3_scale(v3_splat(lamp->color), per_square * lamp->intensity);
}

/* Writes the lanes in the bits of `chosen` to the host's planes, at pixels of the whole picture. */
void KERNEL(store_surfaces)(const frame *work, const surface *seen, const vint pixel[2],
                            uint32_t chosen);
