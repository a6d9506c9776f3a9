#include "render/shading/reflection_lanes.h"
#include "render/shading/surface_lanes.h"
#include "render/shading/tile_lanes.h"

/* Moves a share of each pixel to `value`, from 0 or, if there is one, from `behind`. */
LANE_INLINE void cover_channel(float *channel, const float *behind, vint pixels, float value,
                               vfloat share, uint32_t count)
{
    int32_t at[LANES];
    float shares[LANES];
    vstore_int(at, pixels);
    vstore(shares, share);
    for (uint32_t lane = 0; lane < count; lane++) {
        channel[at[lane]] += shares[lane] * (value - (behind ? behind[at[lane]] : 0));
    }
}

LANE_INLINE void add_fragments(const frame *work, tile_scratch *tile, const batch *source,
                               const surface *seen, vint pixels, vfloat share, uint32_t count)
{
    vvec3 light = source->is_held_out ? seen->emission : light_surface(work, seen);
    if (tile->blends) {
        light = v3_sub(light, (vvec3){vgather(tile->behind, pixels),
                                      vgather(tile->behind, pixels + TILE_PIXELS),
                                      vgather(tile->behind, pixels + 2 * TILE_PIXELS)});
    }
    add_to_pixels(tile->light, pixels, v3_scale(light, share), count);
    if (work->has_alpha) {
        cover_channel(tile->light + TILE_ALPHA, tile->blends ? tile->behind + TILE_ALPHA : NULL,
                      pixels, source->is_held_out ? 0 : 1, share, count);
    }
    if (work->has_splats && tile->blends) {
        cover_channel(tile->occluders.transmittance, tile->transmittance_behind, pixels, 0, share,
                      count);
    }
    if (work->glow) {
        add_glow(tile, pixels, v3_scale(seen->emission, vsplat(work->lights->exposure)), share,
                 count);
    }
}

LANE_INLINE void shade_vector(const frame *work, tile_scratch *tile, const batch *source,
                              uint32_t first)
{
    const uint32_t count = (uint32_t)lesser(LANES, (int32_t)(tile->chosen.count - first));
    const vint items = vload_int(tile->chosen.primitives + first) - (int32_t)source->first;
    const vint places = vload_int(tile->chosen.places + first);
    const vint across = places & (TILE_WIDTH * SUBPIXELS - 1);
    const vint down = places >> PLACE_Y_SHIFT & (TILE_HEIGHT * SUBPIXELS - 1);
    const vfloat x = vto_float(across) * (1.0F / SUBPIXELS) + (float)tile->left;
    const vfloat y = vto_float(down) * (1.0F / SUBPIXELS) + (float)tile->top;

    surface seen;
    seen.alpha = vsplat(1);
    seen.shift = v3_grey(vsplat(0));
    seen.inverse_depth = vfrom_bits(vload_int(tile->chosen.inverse_depth + first));
    const vvec3 point = view_unproject(&work->sorted->seen, x, y, seen.inverse_depth);
    seen.offset = view_to_world_axes(&work->sorted->seen, point);
    seen.openness =
        work->occlusion && source->casts_shadow ? openness_at(work, x, y, point.z) : vsplat(1);
    if (source->kind == BATCH_MESH) {
        describe_mesh(work, source, items, point.z, tile->blends, &seen);
    } else if (source->kind == BATCH_QUADS) {
        describe_quad(work, source, items, &seen);
    } else if (source->kind == BATCH_PIECES) {
        describe_piece(work, source, items, point.z, &seen);
    } else {
        describe_sphere(work, source, items, point, &seen);
    }

    if (work->wants_materials) {
        const vmask is_center = vequal_int(across & (SUBPIXELS - 1), vsplat_int(SUBPIXELS / 2));
        const surface stored = seen;
        KERNEL(store_surfaces)
        (work, &stored, (vint[]){vto_int(x), vto_int(y)},
         vmask_bits(is_center & vless_equal(vsplat(SOLID_ALPHA), seen.alpha)));
    }
    if (work->wants_light) {
        const vint pixels = (down >> SUBPIXEL_BITS) * TILE_WIDTH + (across >> SUBPIXEL_BITS);
        const vfloat share = vto_float((vint)((vuint)places >> PLACE_COUNT_SHIFT)) *
                             (1 / (float)work->layer_count) * seen.alpha;
        add_fragments(work, tile, source, &seen, pixels, share, count);
    }
}

/* A tile's spheres are scattered through their arrays, so their colours are prefetched. */
LANE_INLINE void prefetch_colors(const fragment_list *list, const batch *source, uint32_t first)
{
    const float *colors = source->kind == BATCH_SPHERES ? source->set->arrays.colors : NULL;
    const size_t width = colors && source->set->colors_have_alpha ? 4 : 3;
    for (uint32_t index = first; colors && index < first + LANES && index < list->count;
         index += 2) {
        __builtin_prefetch(colors + width * ((uint32_t)list->primitives[index] - source->first));
    }
}

void KERNEL(shade_fragments)(const frame *work, tile_scratch *tile, const batch *source)
{
    for (uint32_t first = 0; first < tile->chosen.count; first += LANES) {
        prefetch_colors(&tile->chosen, source, first + 2 * MAX_LANES);
        shade_vector(work, tile, source, first);
    }
}
