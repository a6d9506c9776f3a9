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
}
