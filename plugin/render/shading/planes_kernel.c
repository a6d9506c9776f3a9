/* Writes lanes to the host's G-buffer planes. */
#include "render/shading/light_lanes.h"

enum { MOST_CHANNELS = 4 };

LANE_INLINE void store_plane(const target_plane *plane, int32_t pixel[2][LANES], uint32_t chosen,
                             const vfloat *channels, const size_t channel_count)
{
    if (!plane->pixels) {
        return;
    }
    uint32_t values[MOST_CHANNELS][LANES];
    memcpy(values, channels, channel_count * sizeof channels[0]);
    for (; chosen; chosen &= chosen - 1) {
        const int lane = __builtin_ctz(chosen);
        uint8_t *target = target_pixel(plane, pixel[0][lane], pixel[1][lane]);
        for (size_t channel = 0; channel < channel_count; channel++) {
            memcpy(target + channel * sizeof(float), &values[channel][lane], sizeof(float));
        }
    }
}

/* In pixels, to the right and up. The backdrop is infinitely far, so only a turn moves it. */
LANE_INLINE void find_motion(const frame *work, const surface *seen, vfloat motion[2])
{
    const view *now = &work->sorted->seen;
    const view *next = work->next_view;
    const vvec3 shift = v3_add(seen->shift, v3_sub(v3_splat(now->eye), v3_splat(next->eye)));
    const vvec3 from = view_from_world_axes(now, seen->offset);
    const vvec3 to =
        view_from_world_axes(next, v3_select(vless(vsplat(0), seen->inverse_depth),
                                             v3_add(seen->offset, shift), seen->offset));
    const vmask stays_ahead = vless(from.z * 1e-3F, to.z);
    motion[0] =
        vselect(stays_ahead, to.x / to.z * next->scale - from.x / from.z * now->scale, vsplat(0));
    motion[1] =
        vselect(stays_ahead, from.y / from.z * now->scale - to.y / to.z * next->scale, vsplat(0));
}

void KERNEL(store_surfaces)(const frame *work, const surface *seen, const vint pixel[2],
                            uint32_t chosen)
{
    const target_plane *planes = work->target->planes;
    int32_t at[2][LANES];
    memcpy(at, pixel, sizeof at);
    const vvec3 albedo = seen->albedo;
    const vvec3 specular = seen->specular;
    store_plane(&planes[PLANE_ALBEDO], at, chosen,
                (vfloat[]){albedo.x, albedo.y, albedo.z, seen->openness}, 4);
    store_plane(&planes[PLANE_SPECULAR], at, chosen,
                (vfloat[]){specular.x, specular.y, specular.z, seen->smoothness}, 4);
    store_plane(&planes[PLANE_NORMAL], at, chosen,
                (vfloat[]){seen->normal.x, seen->normal.y, seen->normal.z}, 3);
    store_plane(&planes[PLANE_EMISSION], at, chosen,
                (vfloat[]){seen->emission.x, seen->emission.y, seen->emission.z}, 3);
    store_plane(&planes[PLANE_DEPTH], at, chosen, (vfloat[]){1.0F / seen->inverse_depth}, 1);
    store_plane(&planes[PLANE_ID], at, chosen, (vfloat[]){vfrom_bits(seen->id)}, 1);
    vfloat motion[] = {vsplat(0), vsplat(0)};
    if (work->next_view) {
        find_motion(work, seen, motion);
    }
    store_plane(&planes[PLANE_MOTION], at, chosen, motion, 2);
}
