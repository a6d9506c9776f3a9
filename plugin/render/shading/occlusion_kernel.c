#include "base/lanes.h"
#include "render/shading/occlusion.h"

/* The occlusion from two opposite taps, from 0 to 1. Inverse depth is linear across a plane, so
 * there the two slopes cancel. A surface far in front occludes nothing. */
LANE_INLINE vfloat fold_between(const float *center, vfloat depth, const tap_pair *tap)
{
    const vfloat first = (vload(center + tap->offset) * depth - 1.0F) * tap->slope;
    const vfloat second = (vload(center - tap->offset) * depth - 1.0F) * tap->slope;
    const vfloat first_run = 1.0F + vabs(first);
    const vfloat second_run = 1.0F + vabs(second);
    const vfloat fold = (first * second_run + second * first_run) / (first_run * second_run);
    const vfloat rise = vmax(first, second) * tap->span;
    return vsaturate(fold - 0.08F) * vsaturate(1.2F - 0.55F * rise);
}

void KERNEL(occlude_tile)(const occlusion_map *map, const tap_pair *taps, uint32_t tap_count,
                          int32_t left, int32_t top)
{
    for (ptrdiff_t y = top; y < top + TILE_HEIGHT; y++) {
        for (ptrdiff_t x = left; x < left + TILE_WIDTH; x += LANES) {
            const float *center = map->depth.inverse_depth + y * map->depth.pitch + x;
            const vfloat inverse_depth = vload(center);
            const vmask is_surface = vless(vsplat(0), inverse_depth);
            vfloat folds = vsplat(0);
            if (tap_count > 0 && vany(is_surface)) {
                const vfloat depth = 1.0F / inverse_depth;
                for (uint32_t tap = 0; tap < tap_count; tap++) {
                    folds += fold_between(center, depth, &taps[tap]);
                }
            }
            const vfloat hidden = vselect(is_surface, folds * (1.0F / TAP_PAIRS), vsplat(0));
            const vint openness = vto_int(vsaturate(1.0F - hidden) * FULLY_OPEN + 0.5F);
            vstore_int(map->cells + y * map->depth.seen.width + x,
                       (vbits(inverse_depth) & ~FULLY_OPEN) | openness);
        }
    }
}
