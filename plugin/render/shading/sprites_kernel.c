/* Additive sprites and streaks. They fade where they near a surface, as soft particles do. */
#include "render/shading/tile_lanes.h"
#include "render/visibility/sprites.h"

/* The light that a streak loses from its head to its tail. */
#define TAIL_FADE 0.9F

void KERNEL(find_occluders)(const frame *work, tile_scratch *tile)
{
    tile_occluders *hiding = &tile->occluders;
    for (int32_t pixel = 0; pixel < TILE_PIXELS; pixel += LANES) {
        const int32_t at = pixel / TILE_WIDTH * LAYER_PITCH + pixel % TILE_WIDTH;
        vfloat near = vload(tile->layers[0].inverse_depth + at);
        vfloat far = near;
        for (uint32_t layer = 1; layer < work->layer_count; layer++) {
            near = vmax(near, vload(tile->layers[layer].inverse_depth + at));
            far = vmin(far, vload(tile->layers[layer].inverse_depth + at));
        }
        vfloat count = vsplat(0);
        for (uint32_t layer = 0; layer < work->layer_count; layer++) {
            const vfloat sample = vload(tile->layers[layer].inverse_depth + at);
            count += vselect(vless(sample + sample, near + far), vsplat(0), vsplat(1));
        }
        vstore(hiding->near + pixel, near);
        vstore(hiding->far + pixel, far);
        vstore(hiding->near_share + pixel, count / (float)work->layer_count);
        vstore(hiding->veil + pixel, near);
        vstore(hiding->transmittance + pixel, vsplat(1));
    }
}

LANE_INLINE vfloat share_seen(const tile_occluders *hiding, int32_t at, vfloat depth, float size)
{
    return vmix(share_in_front(vload(hiding->far + at), depth, vsplat(size)),
                share_in_front(vload(hiding->near + at), depth, vsplat(size)),
                vload(hiding->near_share + at)) *
           share_unveiled(hiding, at, depth);
}

LANE_INLINE vvec3 sprite_light(const instance_set *set, size_t index, float gain)
{
    const float *color = set->arrays.colors + 4 * index;
    const float strength = color[3] * (set->glow ? 1 + set->glow[index] : 1) * gain;
    return v3_limit(v3_scale(v3_splat(color), vsplat(strength)), MOST_EMISSION);
}

static void splat(const bins *sorted, const batch *source, uint32_t primitive,
                  const tile_scratch *tile, float *sum)
{
    const size_t index = primitive - source->first;
    const seen_sprite sprite = sprite_of(sorted, source, index);
    const region area = region_in_tile(sorted->boxes[primitive], tile->left, tile->top);
    const vvec3 light = sprite_light(source->set, index, sprite.gain);
    const float along[] = {sprite.tail[0] - sprite.head[0], sprite.tail[1] - sprite.head[1]};
    const float per_length = 1 / (along[0] * along[0] + along[1] * along[1] + 1e-6F);
    const float per_radius = 1 / (sprite.radius * sprite.radius);
    const float fade = source->set->streaks ? TAIL_FADE / (1 + per_length / per_radius) : 0;
    for (int32_t x = first_column(area); x <= area.right; x += LANES) {
        const vmask in_area = columns_within(area, x);
        const vfloat across = pixel_centers(tile->left + x) - sprite.head[0];
        for (int32_t y = area.top; y <= area.bottom; y++) {
            const float down = (float)(tile->top + y) + 0.5F - sprite.head[1];
            const vfloat share = vsaturate((across * along[0] + down * along[1]) * per_length);
            const vfloat away_x = across - share * along[0];
            const vfloat away_y = down - share * along[1];
            const vfloat inside = 1.0F - (away_x * away_x + away_y * away_y) * per_radius;
            const vmask lit = in_area & vless(vsplat(0), inside);
            if (!vany(lit)) {
                continue;
            }
            const int32_t at = y * TILE_WIDTH + x;
            const vfloat depth = vmix(vsplat(sprite.head_depth), vsplat(sprite.tail_depth), share);
            const vfloat weight =
                inside * inside * inside * (1.0F - fade * share) *
                share_seen(&tile->occluders, at, depth, source->set->arrays.sizes[index]);
            v3_store(sum + at, TILE_PIXELS,
                     v3_add_scaled(v3_load(sum + at, TILE_PIXELS), light,
                                   vselect(lit, weight, vsplat(0))));
        }
    }
}

/* They are summed apart, since it is their sum that blooms. */
void KERNEL(add_sprites)(const frame *work, tile_scratch *tile)
{
    const bins *sorted = work->sorted;
    float *sum = NULL;
    for (uint32_t entry = sorted->starts[tile->index]; entry < sorted->starts[tile->index + 1];
         entry++) {
        const batch *source = geometry_batch_of(sorted->shapes, sorted->entries[entry]);
        if (source->kind == BATCH_SPRITES) {
            sum = sum ? sum : memset(tile->behind, 0, sizeof tile->behind);
            splat(sorted, source, sorted->entries[entry], tile, sum);
        }
    }
    for (int32_t at = 0; sum && at < TILE_PIXELS; at += LANES) {
        const vvec3 light = v3_load(sum + at, TILE_PIXELS);
        add_to_pixels(tile->light, vlane_index() + at, light, LANES);
        if (work->glow) {
            add_glow(tile, vlane_index() + at, v3_scale(light, vsplat(work->lights->exposure)),
                     vsplat(1), LANES);
        }
    }
}
