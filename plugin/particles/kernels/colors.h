/* The colour that a particle is born with. */
#pragma once

#include "particles/kernels/traits.h"

typedef struct vcolor {
    vvec3 rgb;
    vfloat alpha;
} vcolor;

LANE_INLINE vcolor color_from(const color_list *colors, vint index)
{
    const float *values = colors->items->rgba;
    return (vcolor){{vgather(values, index * 4), vgather(values + 1, index * 4),
                     vgather(values + 2, index * 4)},
                    vgather(values + 3, index * 4)};
}

LANE_INLINE vcolor tinted(vcolor color, vcolor tint)
{
    return (vcolor){{color.rgb.x * tint.rgb.x, color.rgb.y * tint.rgb.y, color.rgb.z * tint.rgb.z},
                    color.alpha * tint.alpha};
}

/* From the palette, and from the surface or the particle that bore it. */
LANE_INLINE vcolor own_color(const effect_rules *rules, const batch *part, uint32_t slot)
{
    const effect_settings *settings = rules->settings;
    vcolor color = {{vsplat(1), vsplat(1), vsplat(1)}, vsplat(1)};
    if (settings->palette.count) {
        const vint chance = (vint)(particle_hash(part, slot, rules->look_seed) >> 16);
        const vfloat pick = vto_float(chance) * ((float)settings->palette.count * 0x1p-16F);
        color = color_from(&settings->palette, vto_int(pick));
    }
    if (part->birth_data_size >= SURFACE_BIRTH_DATA) {
        const float *birth_data = batch_birth_data(part, slot);
        color = tinted(color, (vcolor){v3_load(birth_data + BIRTH_COLOR, ROW),
                                       vload(birth_data + BIRTH_EDGE)});
    }
    return color;
}
