#include "base/lanes_records.h"
#include "render/shading/frame.h"

LANE_INLINE uint32_t append(fragment_list *list, uint32_t count, vmask chosen, vint primitives,
                            vint places, vint inverse_depth)
{
    vstore_chosen(list->primitives + count, chosen, primitives);
    vstore_chosen(list->places + count, chosen, places);
    vstore_chosen(list->inverse_depth + count, chosen, inverse_depth);
    return count + vcount(chosen);
}

typedef struct claim {
    vint layers; /* a bit for each */
    vint count;
} claim;

LANE_INLINE claim samples_showing(const frame *work, const tile_scratch *tile, int32_t at,
                                  uint32_t first_layer, vint primitives)
{
    claim found = {vsplat_int(0), vsplat_int(0)};
    for (uint32_t layer = first_layer; layer < work->layer_count; layer++) {
        const vmask same = vequal_int(vload_int(tile->layers[layer].primitives + at), primitives);
        found.layers = vselect_int(same, found.layers | 1 << layer, found.layers);
        found.count = vselect_int(same, found.count + 1, found.count);
    }
    return found;
}

LANE_INLINE uint32_t collect_pixels(const frame *work, tile_scratch *tile, int32_t x, int32_t y,
                                    uint32_t count)
{
    const int32_t at = y * LAYER_PITCH + x;
    const claim empty = samples_showing(work, tile, at, 0, vsplat_int(NO_PRIMITIVE));
    vstore(tile->uncovered + y * TILE_WIDTH + x, vto_float(empty.count) / (float)work->layer_count);

    const vint columns = vlane_index() + x;
    const vint none = vsplat_int(0);
    vint left = vselect_int(vless_int(columns, vsplat_int(tile->width)),
                            ~empty.layers & ((1 << work->layer_count) - 1), none);
    for (uint32_t layer = 0; !vall(vequal_int(left, none)); layer++) {
        const vmask is_new = vless_int(none, left & 1 << layer);
        if (!vany(is_new)) {
            continue;
        }
        const sample_layer *samples = &tile->layers[layer];
        const vint primitives = vload_int(samples->primitives + at);
        const claim same = samples_showing(work, tile, at, layer, primitives);
        const vint places = (columns * SUBPIXELS + samples->place.x) |
                            (y * SUBPIXELS + samples->place.y) << PLACE_Y_SHIFT |
                            (vint)((vuint)same.count << PLACE_COUNT_SHIFT);
        count = append(&tile->waiting, count, is_new, primitives, places,
                       vload_int(samples->inverse_depth + at));
        left &= ~same.layers;
    }
    return count;
}

void KERNEL(collect_fragments)(const frame *work, tile_scratch *tile)
{
    uint32_t count = 0;
    for (int32_t y = 0; y < tile->height; y++) {
        for (int32_t x = 0; x < tile->width; x += LANES) {
            count = collect_pixels(work, tile, x, y, count);
        }
    }
    tile->waiting.count = count;
}

/* A list's last vector is padded with its last fragment, so that every lane is safe to shade. */
static void pad(fragment_list *list)
{
    const uint32_t last = list->count - 1;
    vstore_int(list->primitives + list->count, vsplat_int(list->primitives[last]));
    vstore_int(list->places + list->count, vsplat_int(list->places[last]));
    vstore_int(list->inverse_depth + list->count, vsplat_int(list->inverse_depth[last]));
}

static int32_t earliest_primitive(const fragment_list *list)
{
    vint least = vsplat_int(INT32_MAX);
    for (uint32_t first = 0; first < list->count; first += LANES) {
        const vint primitives = vload_int(list->primitives + first);
        least = vselect_int(vless_int(primitives, least), primitives, least);
    }
    int32_t lanes[LANES];
    vstore_int(lanes, least);
    int32_t earliest = INT32_MAX;
    for (int lane = 0; lane < LANES; lane++) {
        earliest = lesser(earliest, lanes[lane]);
    }
    return earliest;
}

void KERNEL(choose_fragments)(const frame *work, tile_scratch *tile, const batch **source)
{
    fragment_list *waiting = &tile->waiting;
    pad(waiting);
    *source = geometry_batch_of(work->sorted->shapes, (uint32_t)earliest_primitive(waiting));
    const vint end = vsplat_int((int32_t)((*source)->first + (*source)->count));
    uint32_t chosen = 0;
    uint32_t kept = 0;
    for (uint32_t first = 0; first < waiting->count; first += LANES) {
        const vint primitives = vload_int(waiting->primitives + first);
        const vint places = vload_int(waiting->places + first);
        const vint inverse_depth = vload_int(waiting->inverse_depth + first);
        const vmask listed =
            vless_int(vlane_index(), vsplat_int((int32_t)(waiting->count - first)));
        const vmask belongs = vless_int(primitives, end);
        if (vany(belongs)) {
            chosen =
                append(&tile->chosen, chosen, listed & belongs, primitives, places, inverse_depth);
        }
        if (!vall(belongs)) {
            kept = append(waiting, kept, listed & vnot(belongs), primitives, places, inverse_depth);
        }
    }
    waiting->count = kept;
    tile->chosen.count = chosen;
    pad(&tile->chosen);
}
