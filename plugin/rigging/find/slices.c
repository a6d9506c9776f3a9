#include "rigging/find/slices.h"

#include "base/buffer.h"
#include "geometry/key_set.h"

#include <string.h>

/* No contour leaves its shell, so whole shells are cut in batches of about this many vertices. Each
 * plane's work then fits in the cache, however many hair cards there are. */
enum { BATCH_VERTICES = 1024 };
#define ENCLOSED 0.9F  /* of the sectors round an axis */
#define ONE_LEG 0.8F   /* a trouser leg may have a slit */
#define OTHER_LEG 0.6F /* what lies beside a leg covers at most half of its sectors */

/* Where the plane cuts an edge. Crossings form a union-find forest. */
typedef struct edge_crossing {
    float3 point;
    uint32_t ends[2]; /* below and above */
    uint32_t parent;
    int32_t balance; /* cuts that arrive, less those that leave; 0 on a closed contour */
    int32_t contour; /* of a root */
} edge_crossing;

/* The sums from which a contour's measures come. */
typedef struct contour_sums {
    float twice_area;
    float length;
    float middle[2];
    bool is_open;
} contour_sums;

typedef struct slicer {
    const figure *body;
    const rest_surface *surface;
    slices *cuts;
    buffer kept;
    buffer contours;  /* of one batch */
    int32_t *nearest; /* for each vertex, its contour among those */
    float *distances; /* to it */
    /* The rest is of one plane. */
    int32_t slice;
    key_set edges;
    edge_crossing *crossings;
    float3 middle;
    float3 legs[SIDE_COUNT];
} slicer;

static bool is_above(const slicer *work, uint32_t vertex)
{
    return slice_above(work->surface->vertices[vertex].point[1]) > work->slice;
}

static uint32_t root_of(edge_crossing *crossings, uint32_t index)
{
    while (crossings[index].parent != index) {
        index = crossings[index].parent = crossings[crossings[index].parent].parent;
    }
    return index;
}

static uint32_t cross_edge(slicer *work, uint32_t below, uint32_t above)
{
    const uint32_t known = work->edges.count;
    const uint32_t index = key_set_add(&work->edges, (set_key){{(int32_t)below, (int32_t)above}});
    if (index == known) {
        const float3 from = work->surface->vertices[below].point;
        const float3 to = work->surface->vertices[above].point;
        const float share = glm_clamp_zo((slice_height(work->slice) - from[1]) / (to[1] - from[1]));
        work->crossings[index] =
            (edge_crossing){from + (to - from) * share, {below, above}, index, .contour = FLN_NONE};
    }
    return index;
}

/* A triangle's cut runs from the edge that rises through the plane to the one that falls. */
static void cut_triangle(slicer *work, const uint32_t corners[3], uint32_t segment[2])
{
    for (int corner = 0; corner < 3; corner++) {
        const uint32_t from = corners[corner];
        const uint32_t to = corners[(corner + 1) % 3];
        if (is_above(work, from) != is_above(work, to)) {
            const bool falls = is_above(work, from);
            segment[falls] = falls ? cross_edge(work, to, from) : cross_edge(work, from, to);
            work->crossings[segment[falls]].balance += falls ? 1 : -1;
        }
    }
    const uint32_t root = root_of(work->crossings, segment[1]);
    work->crossings[root_of(work->crossings, segment[0])].parent = root;
}

static sector_set sweep(float3 from, float3 to, float3 axis)
{
    return sectors_between(sector_of(from, axis), sector_of(to, axis));
}

static void add_segment(const slicer *work, float3 from, float3 to, contour *line,
                        contour_sums *sums)
{
    const float sides[] = {from[0] - work->middle[0], to[0] - work->middle[0]};
    line->around |= sweep(from, to, work->middle);
    for (int side = 0; side < SIDE_COUNT && from[1] < work->body->hip_y; side++) {
        line->around_legs[side] |= sweep(from, to, work->legs[side]);
    }
    sums->twice_area += cross3(from, to)[1];
    sums->length += length3(to - from);
    if ((sides[0] < 0) != (sides[1] < 0)) {
        const float z = glm_lerp(from[2], to[2], sides[0] / (sides[0] - sides[1]));
        sums->middle[0] = fminf(sums->middle[0], z);
        sums->middle[1] = fmaxf(sums->middle[1], z);
    }
}

static wrap wrap_of(const figure *body, const contour *line)
{
    if (slice_height(line->slice) >= body->hip_y) {
        return sectors_share(line->around) >= ENCLOSED ? WRAPS_BODY : WRAPS_NOTHING;
    }
    const float left = sectors_share(line->around_legs[SIDE_LEFT]);
    const float right = sectors_share(line->around_legs[SIDE_RIGHT]);
    if (fminf(left, right) >= ENCLOSED) {
        return WRAPS_BODY;
    }
    return fmaxf(left, right) >= ONE_LEG && fminf(left, right) < OTHER_LEG ? WRAPS_LEG
                                                                           : WRAPS_NOTHING;
}

/* `crossed` is where the contour meets the body's middle plane, behind and in front. The side with
 * the deeper groove counts, as a tail may fill the other. */
static float fullness_of(bounding_box box, const float crossed[2], float axis)
{
    return glm_clamp_zo(fminf((axis - crossed[0]) / fmaxf(axis - box.low[2], 1e-6F),
                              (crossed[1] - axis) / fmaxf(box.high[2] - axis, 1e-6F)));
}

static void finish_contour(slicer *work, contour *line, const contour_sums *sums)
{
    line->wraps = wrap_of(work->body, line);
    line->fullness = fullness_of(line->box, sums->middle, work->middle[2]);
    line->thickness = sums->is_open ? 0 : fabsf(sums->twice_area) / (sums->length + 1e-9F);
    if (line->wraps != WRAPS_NOTHING) {
        bounding_box *boxes = line->wraps == WRAPS_LEG ? work->cuts->legs : work->cuts->bodies;
        box_add(&boxes[work->slice], line->box.low);
        box_add(&boxes[work->slice], line->box.high);
    }
}

static void offer_contour(slicer *work, const edge_crossing *cut, int32_t index)
{
    for (int end = 0; end < 2; end++) {
        const uint32_t vertex = cut->ends[end];
        const float distance = length3(work->surface->vertices[vertex].point - cut->point);
        if (work->nearest[vertex] == FLN_NONE || distance < work->distances[vertex]) {
            work->nearest[vertex] = index;
            work->distances[vertex] = distance;
        }
    }
}

static bool cut_plane(slicer *work, const uint32_t *triangles, size_t count)
{
    SCRATCH_ARENA(scratch, work->contours.context);
    work->edges = key_set_create(2 * count, &scratch);
    work->crossings = arena_reserve(&scratch, 2 * count, sizeof *work->crossings);
    uint32_t(*segments)[2] = arena_allocate(&scratch, count, sizeof *segments);
    contour *lines = arena_reserve(&scratch, count, sizeof *lines);
    contour_sums *sums = arena_reserve(&scratch, count, sizeof *sums);
    const int32_t first = (int32_t)(work->contours.size / sizeof(contour));
    int32_t found = 0;
    if (scratch.failed) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        cut_triangle(work, work->surface->triangles[triangles[i]].vertices, segments[i]);
    }
    for (uint32_t i = 0; i < work->edges.count; i++) {
        edge_crossing *cut = &work->crossings[i];
        edge_crossing *root = &work->crossings[root_of(work->crossings, i)];
        if (root->contour == FLN_NONE) {
            root->contour = found++;
            lines[root->contour] =
                (contour){EMPTY_BOX, .vertex = cut->ends[1], .slice = work->slice};
            sums[root->contour] = (contour_sums){.middle = {INFINITY, -INFINITY}};
        }
        cut->contour = root->contour;
        box_add(&lines[cut->contour].box, cut->point);
        sums[cut->contour].is_open |= cut->balance != 0;
        offer_contour(work, cut, first + cut->contour);
    }
    for (size_t i = 0; i < count; i++) {
        const edge_crossing *from = &work->crossings[segments[i][0]];
        add_segment(work, from->point, work->crossings[segments[i][1]].point, &lines[from->contour],
                    &sums[from->contour]);
    }
    for (int32_t i = 0; i < found; i++) {
        finish_contour(work, &lines[i], &sums[i]);
    }
    buffer_append(&work->contours, lines, (size_t)found * sizeof *lines);
    return !work->contours.failed;
}

/* Returns the contour's place among those kept. `places` has that plus 1, or else 0. */
static int32_t keep_contour(slicer *work, uint32_t *places, size_t index)
{
    if (places[index] == 0) {
        buffer_append(&work->kept, work->contours.data + index * sizeof(contour), sizeof(contour));
        places[index] = ++work->cuts->count;
    }
    return (int32_t)places[index] - 1;
}

/* Most contours of a long triangle are nearest to no vertex, and are dropped. */
static bool keep_contours(slicer *work, const uint32_t *triangles, size_t count, arena *scratch)
{
    const contour *lines = (const void *)work->contours.data;
    const size_t line_count = work->contours.size / sizeof *lines;
    uint32_t *places = ARENA_NEW(scratch, uint32_t, line_count);
    if (scratch->failed) {
        return false;
    }
    for (size_t i = 0; i < line_count; i++) {
        if (lines[i].wraps == WRAPS_BODY) {
            keep_contour(work, places, i);
        }
    }
    for (size_t i = 0; i < 3 * count; i++) {
        const uint32_t vertex = work->surface->triangles[triangles[i / 3]].vertices[i % 3];
        if (work->nearest[vertex] != FLN_NONE) {
            work->cuts->nearest[vertex] = keep_contour(work, places, (size_t)work->nearest[vertex]);
        }
    }
    return !work->kept.failed;
}

static bool cut_batch(slicer *work, const uint32_t *triangles, size_t count)
{
    SCRATCH_ARENA(scratch, work->contours.context);
    const rest_surface *surface = work->surface;
    uint8_t(*spans)[2] = arena_allocate(&scratch, count, sizeof *spans);
    uint32_t *crossed = ARENA_NEW(&scratch, uint32_t, count);
    bounding_box whole = EMPTY_BOX;
    if (scratch.failed) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        bounding_box box = EMPTY_BOX;
        for (int corner = 0; corner < 3; corner++) {
            const uint32_t vertex = surface->triangles[triangles[i]].vertices[corner];
            box_add(&box, surface->vertices[vertex].point);
            box_add(&whole, surface->vertices[vertex].point);
        }
        spans[i][0] = (uint8_t)slice_above(box.low[1]);
        spans[i][1] = (uint8_t)slice_above(box.high[1]);
    }
    work->contours.size = 0;
    for (work->slice = slice_above(whole.low[1]); work->slice < slice_above(whole.high[1]);
         work->slice++) {
        const float y = slice_height(work->slice);
        size_t crossed_count = 0;
        for (size_t i = 0; i < count; i++) {
            if (spans[i][0] <= work->slice && work->slice < spans[i][1]) {
                crossed[crossed_count++] = triangles[i];
            }
        }
        work->middle = figure_middle_at(work->body, y);
        work->legs[SIDE_LEFT] = figure_leg_at(work->body, SIDE_LEFT, y);
        work->legs[SIDE_RIGHT] = figure_leg_at(work->body, SIDE_RIGHT, y);
        if (crossed_count > 0 && !cut_plane(work, crossed, crossed_count)) {
            return false;
        }
    }
    return keep_contours(work, triangles, count, &scratch);
}

/* Gives each vertex the batch of its shell. `queue` has room for all vertices. */
static uint32_t *find_batches(const rest_surface *surface, uint32_t *queue, arena *scratch)
{
    uint32_t *batches = ARENA_NEW(scratch, uint32_t, surface->vertex_count);
    bool *open = ARENA_NEW(scratch, bool, surface->vertex_count);
    patch shell = {.vertices = queue};
    uint32_t done = 0;
    if (scratch->failed) {
        return NULL;
    }
    memset(open, true, surface->vertex_count);
    for (uint32_t seed = 0; seed < surface->vertex_count; seed++) {
        if (open[seed]) {
            rest_surface_fill(surface, seed, open, &shell);
            for (uint32_t i = 0; i < shell.count; i++) {
                batches[shell.vertices[i]] = done / BATCH_VERTICES;
            }
            done += shell.count;
        }
    }
    return batches;
}

/* A counting sort puts each batch's triangles together, in their order. */
static bool cut_batches(slicer *work, uint32_t *queue, arena *scratch)
{
    const rest_surface *surface = work->surface;
    const uint32_t batch_count = surface->vertex_count / BATCH_VERTICES + 1;
    const uint32_t *batches = find_batches(surface, queue, scratch);
    uint32_t *firsts = ARENA_NEW(scratch, uint32_t, (size_t)batch_count + 1);
    uint32_t *sorted = ARENA_NEW(scratch, uint32_t, surface->triangle_count);
    if (!batches || scratch->failed) {
        return false;
    }
    for (uint32_t i = 0; i < surface->triangle_count; i++) {
        firsts[batches[surface->triangles[i].vertices[0]]]++;
    }
    for (uint32_t batch = 1; batch <= batch_count; batch++) {
        firsts[batch] += firsts[batch - 1];
    }
    for (uint32_t i = surface->triangle_count; i-- > 0;) {
        sorted[--firsts[batches[surface->triangles[i].vertices[0]]]] = i;
    }
    for (uint32_t batch = 0; batch < batch_count; batch++) {
        const size_t count = firsts[batch + 1] - firsts[batch];
        if (count > 0 && !cut_batch(work, sorted + firsts[batch], count)) {
            return false;
        }
    }
    return true;
}

/* A vertex with no edge through a plane takes the contour that is fewest edges away. */
static void spread_contours(const rest_surface *surface, int32_t *nearest, uint32_t *queue)
{
    uint32_t count = 0;
    for (uint32_t vertex = 0; vertex < surface->vertex_count; vertex++) {
        if (nearest[vertex] != FLN_NONE) {
            queue[count++] = vertex;
        }
    }
    for (uint32_t next = 0; next < count; next++) {
        EACH_NEIGHBOUR(other, surface, queue[next])
        {
            if (nearest[other] == FLN_NONE) {
                nearest[other] = nearest[queue[next]];
                queue[count++] = other;
            }
        }
    }
}

bool slices_create(slices *cuts, const figure *body, const rest_surface *surface, arena *memory)
{
    SCRATCH_ARENA(scratch, memory->context);
    slicer work = {.body = body,
                   .surface = surface,
                   .cuts = cuts,
                   .kept.context = memory->context,
                   .contours.context = memory->context,
                   .nearest = ARENA_NEW(&scratch, int32_t, surface->vertex_count),
                   .distances = ARENA_NEW(&scratch, float, surface->vertex_count)};
    uint32_t *queue = ARENA_NEW(&scratch, uint32_t, surface->vertex_count);
    *cuts = (slices){.nearest = ARENA_NEW(memory, int32_t, surface->vertex_count)};
    if (scratch.failed || memory->failed) {
        return false;
    }
    for (uint32_t vertex = 0; vertex < surface->vertex_count; vertex++) {
        cuts->nearest[vertex] = work.nearest[vertex] = FLN_NONE;
    }
    for (int slice = 0; slice < SLICE_COUNT; slice++) {
        cuts->legs[slice] = cuts->bodies[slice] = EMPTY_BOX;
    }
    const bool is_cut = !body->is_person || cut_batches(&work, queue, &scratch);
    cuts->contours = arena_copy(memory, work.kept.data, is_cut ? cuts->count : 0, sizeof(contour));
    buffer_free(&work.kept);
    buffer_free(&work.contours);
    spread_contours(surface, cuts->nearest, queue);
    return is_cut && !memory->failed;
}
