/* Tone mapping, sRGB encoding and dithering. */
#include "render/shading/light_lanes.h"

/* Colours up to this are shown as they are. */
#define SHOULDER 0.75F

/* Scales all channels alike, which keeps the hue, and lets the brightest light turn white. */
LANE_INLINE vvec3 tone_map(vvec3 light)
{
    const vfloat peak = v3_peak(light);
    const vmask is_bright = vless(vsplat(SHOULDER), peak);
    if (!vany(is_bright)) {
        return light;
    }
    const float room_left = 1 - SHOULDER;
    const vfloat new_peak = 1.0F - room_left * room_left / (peak + (room_left - SHOULDER));
    const vfloat whiteness = 1.0F - 1.0F / (1.0F + 0.07F * (peak - new_peak));
    const vvec3 mapped = v3_mix(v3_scale(light, new_peak / peak), v3_grey(new_peak), whiteness);
    return v3_select(is_bright, mapped, light);
}

/* sRGB from 0 to 255, within 0.1. */
LANE_INLINE vfloat encode(vfloat light)
{
    const vfloat held = vsaturate(light);
    const vfloat root = vsqrt(held);
    vfloat level = root * 132.0276F - 414.3576F;
    level = level * root + 518.3864F;
    level = level * root - 357.8516F;
    level = level * root + 387.1076F;
    level = level * root - 10.2298F;
    return vselect(vless(held, vsplat(0.0031308F)), held * (12.92F * 255), level);
}

/* Ordered dither over four columns, against banding. A pattern that changed from row to row as well
 * would make PNG files much larger. */
LANE_INLINE void store_colors(const render_target *target, int32_t x, int32_t y, vvec3 color,
                              vint alpha)
{
    const vint columns = vlane_index() + x;
    const vfloat level = vto_float((columns & 1) * 2 + (columns >> 1 & 1)) * 0.25F + 0.125F;
    const vint packed = vto_int(color.x + level) | vto_int(color.y + level) << 8 |
                        vto_int(color.z + level) << 16 | (vint)((vuint)alpha << 24);
    uint8_t *pixels = target_pixel(&target->planes[PLANE_COLOR], x, y);
    if (x + LANES <= (int32_t)target->width) {
        vstore_int(pixels, packed);
    } else {
        int32_t lanes[LANES];
        vstore_int(lanes, packed);
        memcpy(pixels, lanes, (target->width - (uint32_t)x) * sizeof lanes[0]);
    }
}

/* Shares of a pixel add up to 0 or 1 only within rounding. */
LANE_INLINE vfloat alpha_at(const frame *work, const tile_scratch *tile, int32_t at)
{
    const vfloat alpha = vload(tile->light + TILE_ALPHA + at);
    return work->has_alpha ? vsaturate(alpha * 1.00002F - 0.00001F) : vsplat(1);
}

static void store_radiance(const target_plane *plane, const tile_scratch *tile)
{
    for (int32_t y = 0; y < tile->height; y++) {
        for (int32_t x = 0; x < tile->width; x++) {
            const float *light = tile->light + y * TILE_WIDTH + x;
            const float pixel[] = {light[0], light[TILE_PIXELS], light[2 * TILE_PIXELS]};
            memcpy(target_pixel(plane, tile->left + x, tile->top + y), pixel, sizeof pixel);
        }
    }
}

static void store_alpha(const frame *work, const target_plane *plane, const tile_scratch *tile)
{
    for (int32_t y = 0; y < tile->height; y++) {
        float row[TILE_WIDTH];
        for (int32_t x = 0; x < TILE_WIDTH; x += LANES) {
            vstore(row + x, alpha_at(work, tile, y * TILE_WIDTH + x));
        }
        memcpy(target_pixel(plane, tile->left, tile->top + y), row,
               (size_t)tile->width * sizeof row[0]);
    }
}

/* The picture's alpha is straight, which cannot hold light without cover. So alpha is raised until
 * the light fits. Returns it from 0 to 255, and divides it out of `light`. */
LANE_INLINE vint straighten(vvec3 *light, vfloat alpha)
{
    const vint level = vto_int(vsaturate(vmax(alpha, v3_peak(*light))) * 255.0F + 0.5F);
    *light = v3_scale(
        *light, vselect(vequal_int(level, vsplat_int(0)), vsplat(0), 255.0F / vto_float(level)));
    return level;
}

void KERNEL(tone_map_tile)(const frame *work, const tile_scratch *tile)
{
    const render_target target = *work->target;
    const vfloat exposure = vsplat(work->lights->exposure);
    if (target.planes[PLANE_RADIANCE].pixels) {
        store_radiance(&target.planes[PLANE_RADIANCE], tile);
    }
    if (target.planes[PLANE_ALPHA].pixels) {
        store_alpha(work, &target.planes[PLANE_ALPHA], tile);
    }
    for (int32_t y = 0; target.planes[PLANE_COLOR].pixels && y < tile->height; y++) {
        for (int32_t x = 0; x < tile->width; x += LANES) {
            const int32_t at = y * TILE_WIDTH + x;
            vvec3 light = v3_scale(v3_load(tile->light + at, TILE_PIXELS), exposure);
            const vint alpha =
                work->has_alpha ? straighten(&light, alpha_at(work, tile, at)) : vsplat_int(255);
            const vvec3 shown = tone_map(light);
            store_colors(&target, tile->left + x, tile->top + y,
                         (vvec3){encode(shown.x), encode(shown.y), encode(shown.z)}, alpha);
        }
    }
}

LANE_INLINE vvec3 glow_along(const glow_cell *row, vint left, vint right, vfloat share)
{
    const float *values = (const float *)row;
    return v3_mix(vgather_three(values, left * 4), vgather_three(values, right * 4), share);
}

/* A screen blend, on values up to `top`. */
LANE_INLINE vfloat screen(vfloat value, float top, vfloat glow)
{
    return top - (top - value) / (1.0F + vclamp(glow, vsplat(0), vsplat(1e3F)));
}

/* Blends premultiplied light, with a gamma of 2 in place of sRGB's curve. */
LANE_INLINE vfloat screen_channel(vint byte, vfloat alpha, vfloat glow, vfloat new_alpha)
{
    const vfloat value = vto_float(byte & 255);
    const vfloat light = screen(value * value * alpha, 255.0F * 255, glow);
    return vmin(vsqrt(light / vmax(new_alpha, vsplat(1e-9F))), vsplat(255));
}

void KERNEL(add_glow_to_row)(const glow_level *level, float strength, const render_target *target,
                             int32_t y)
{
    const int32_t above = greater(2 * y + 1 - GLOW_CELL, 0); /* in half pixels */
    const int32_t row = above / (2 * GLOW_CELL);
    const vfloat down = vsplat((float)(above % (2 * GLOW_CELL)) / (2 * GLOW_CELL));
    const glow_cell *upper = level->cells + row * level->width;
    const glow_cell *lower = level->cells + lesser(row + 1, level->height - 1) * level->width;
    const vfloat last = vsplat((float)level->width - 1);
    for (int32_t x = 0; x < (int32_t)target->width; x += LANES) {
        const vfloat place = vclamp(pixel_centers(x) * (1.0F / GLOW_CELL) - 0.5F, vsplat(0), last);
        const vint left = vto_int(place);
        const vint right = vto_int(vmin(place + 1.0F, last));
        const vfloat across = place - vto_float(left);
        const vvec3 glow = v3_scale(v3_mix(glow_along(upper, left, right, across),
                                           glow_along(lower, left, right, across), down),
                                    vsplat(strength));
        const uint8_t *pixels = target_pixel(&target->planes[PLANE_COLOR], x, y);
        int32_t lanes[LANES] = {0};
        if (x + LANES > (int32_t)target->width) {
            pixels = memcpy(lanes, pixels, (target->width - (uint32_t)x) * sizeof lanes[0]);
        }
        const vint old = vload_int(pixels);
        const vfloat alpha = vto_float(old >> 24 & 255) / 255.0F;
        const vfloat raised = screen(alpha, 1, v3_peak(glow));
        const vint new_level = vto_int(raised * 255.0F + 0.5F);
        const vvec3 color = {screen_channel(old, alpha, glow.x, raised),
                             screen_channel(old >> 8, alpha, glow.y, raised),
                             screen_channel(old >> 16, alpha, glow.z, raised)};
        store_colors(target, x, y,
                     v3_select(vless_int(vsplat_int(0), new_level), color, v3_grey(vsplat(0))),
                     new_level);
    }
}
