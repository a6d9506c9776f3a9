#include "formats/caches/packed_texels.h"

#include "base/bounds.h"
#include "formats/caches/rounding.h"

#include <string.h>

/* A code's bytes are counts of units, plus NO_UNITS. If its first is 0, the rest are the index of a
 * whole texel. */
enum { NO_UNITS = 128, MOST_UNITS = 127 };
_Static_assert((LIMIT_TEXTURE_SAMPLES - 1) >> 24 == 0, "a code must hold the index of any texel");

typedef struct whole_texel {
    float values[4];
    float step;
} whole_texel;

static float unit_of(const packed_texels *texels, const texel_trend *trend, uint32_t part)
{
    return part < texels->even_count ? trend->step
                                     : power_below(fminf(trend->last[part] / 256, trend->step));
}

static float expected(const texel_trend *trend, uint32_t part)
{
    return 2 * trend->last[part] - trend->before[part];
}

static void follow(texel_trend *trend, const float values[4])
{
    memcpy(trend->before, trend->last, sizeof trend->last);
    memcpy(trend->last, values, sizeof trend->last);
}

/* 0 if no code gives exactly these values. */
static uint32_t code_of(const packed_texels *texels, const texel_trend *trend,
                        const float values[4])
{
    uint32_t code = 0;
    for (uint32_t part = 0; part < 4; part++) {
        const float unit = unit_of(texels, trend, part);
        const float units = unit > 0 ? rintf((values[part] - expected(trend, part)) / unit) : 0;
        if (!(fabsf(units) <= MOST_UNITS) || expected(trend, part) + units * unit != values[part]) {
            return 0;
        }
        code |= (uint32_t)(units + NO_UNITS) << 8 * part;
    }
    return code;
}

void texels_pack(packed_texels *texels, uint32_t index, uint32_t place, const float values[4],
                 float step, texel_trend *trend)
{
    trend->step = step;
    uint32_t code = place >= 2 ? code_of(texels, trend, values) : 0;
    if (code == 0) {
        code = (uint32_t)(texels->whole.size / sizeof(whole_texel)) << 8;
        buffer_append(&texels->whole,
                      &(whole_texel){{values[0], values[1], values[2], values[3]}, step},
                      sizeof(whole_texel));
    }
    texels->codes[index] = code;
    follow(trend, values);
}

void texels_unpack(const packed_texels *texels, uint32_t index, float values[4], texel_trend *trend)
{
    const uint32_t code = texels->codes[index];
    if ((code & 0xFF) == 0) {
        const whole_texel *whole = (const whole_texel *)texels->whole.data + (code >> 8);
        memcpy(values, whole->values, sizeof whole->values);
        trend->step = whole->step;
    } else {
        for (uint32_t part = 0; part < 4; part++) {
            const float units = (float)(code >> 8 * part & 0xFF) - NO_UNITS;
            values[part] = expected(trend, part) + units * unit_of(texels, trend, part);
        }
    }
    follow(trend, values);
}
