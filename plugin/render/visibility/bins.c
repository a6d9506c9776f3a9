/* A counting sort. Each task takes a share of the primitives and has counters of its own, so the
 * order within a tile is the same for any number of tasks. */
#include "render/visibility/bins.h"

#include "base/bounds.h"
#include "base/context.h"
#include "base/tasks.h"
#include "render/visibility/projection.h"
#include "render/visibility/sprites.h"

#include <string.h>

enum { LEAST_TASK_PRIMITIVES = 2048, TASKS_PER_THREAD = 2 };

typedef struct sorting {
    bins *sorted;
    isa_level isa;
    uint32_t task_count;
    uint32_t *counters; /* for each task, one a tile */
} sorting;

typedef struct span {
    uint32_t begin, end;
} span;

/* The task's share of `total` items, as far as it lies in a batch, counted from its first. */
static span share_of(const sorting *work, uint32_t task, uint32_t total, uint32_t first,
                     uint32_t count)
{
    const int32_t begin = (int32_t)((uint64_t)total * task / work->task_count);
    const int32_t end = (int32_t)((uint64_t)total * (task + 1) / work->task_count);
    return (span){(uint32_t)greater(begin - (int32_t)first, 0),
                  (uint32_t)greater(lesser(end - (int32_t)first, (int32_t)count), 0)};
}

static bool is_in_view(const bins *sorted, const batch *source)
{
    if (sorted->seen.parallel) {
        return source->casts_shadow;
    }
    return sorted->use != BINS_FOR_DEPTH_MAP || !(source->is_held_out || batch_is_splatted(source));
}

static void project_points(void *data, uint32_t task, uint32_t worker)
{
    (void)worker;
    const sorting *work = data;
    const geometry *shapes = work->sorted->shapes;
    for (uint32_t index = 0; index < shapes->batch_count; index++) {
        const batch *source = &shapes->batches[index];
        const span points =
            share_of(work, task, shapes->point_count, source->first_point, source->point_count);
        if (is_in_view(work->sorted, source) && source->kind != BATCH_SPRITES) {
            (batch_has_triangles(source) ? KERNEL_PICK(work->isa, project_corners)
                                         : KERNEL_PICK(work->isa, project_spheres))(
                work->sorted, source, points.begin, points.end);
        }
    }
}

/* Counts each primitive in the tiles that it touches. With `entries`, the counts are places. */
static inline void visit_tiles(const bins *sorted, uint32_t begin, uint32_t end, uint32_t *counters,
                               uint32_t *entries)
{
    const uint32_t columns = (uint32_t)sorted->columns;
    for (uint32_t primitive = begin; primitive < end; primitive++) {
        const pixel_box box = sorted->boxes[primitive];
        if (box.left > box.right) {
            continue;
        }
        const uint32_t first = (uint32_t)box.left / TILE_WIDTH;
        const uint32_t last = (uint32_t)box.right / TILE_WIDTH;
        const uint32_t last_row = (uint32_t)box.bottom / TILE_HEIGHT;
        for (uint32_t row = (uint32_t)box.top / TILE_HEIGHT; row <= last_row; row++) {
            for (uint32_t column = first; column <= last; column++) {
                const uint32_t place = counters[row * columns + column]++;
                if (entries) {
                    entries[place] = primitive;
                }
            }
        }
    }
}

static inline void visit_share(const sorting *work, uint32_t task, uint32_t *entries)
{
    const bins *sorted = work->sorted;
    const geometry *shapes = sorted->shapes;
    uint32_t *counters = work->counters + (size_t)task * bins_tile_count(sorted);
    for (uint32_t index = 0; index < shapes->batch_count; index++) {
        const batch *source = &shapes->batches[index];
        if (!is_in_view(sorted, source)) {
            continue;
        }
        const span own =
            share_of(work, task, shapes->primitive_count, source->first, source->count);
        if (!entries && batch_has_triangles(source)) {
            KERNEL_PICK(work->isa, bound_triangles)(sorted, source, own.begin, own.end);
        } else if (!entries && source->kind == BATCH_SPRITES) {
            sprites_project(sorted, source, own.begin, own.end);
        }
        visit_tiles(sorted, source->first + own.begin, source->first + own.end, counters, entries);
    }
}

static void count_entries(void *data, uint32_t task, uint32_t worker)
{
    (void)worker;
    visit_share(data, task, NULL);
}

static void write_entries(void *data, uint32_t task, uint32_t worker)
{
    (void)worker;
    const sorting *work = data;
    visit_share(work, task, work->sorted->entries);
}

static uint64_t turn_counts_into_places(const sorting *work)
{
    const size_t tile_count = bins_tile_count(work->sorted);
    uint64_t total = 0;
    for (size_t tile = 0; tile < tile_count; tile++) {
        work->sorted->starts[tile] = (uint32_t)total;
        for (size_t task = 0; task < work->task_count; task++) {
            const uint32_t count = work->counters[task * tile_count + tile];
            work->counters[task * tile_count + tile] = (uint32_t)total;
            total += count;
        }
    }
    work->sorted->starts[tile_count] = (uint32_t)total;
    return total;
}

static bool make_room(const fln_context *context, sorting *work)
{
    bins *sorted = work->sorted;
    const geometry *shapes = sorted->shapes;
    const size_t counter_count = (size_t)work->task_count * bins_tile_count(sorted);
    sorted->points =
        WORK_BUFFER_FOR(context, &sorted->point_buffer, seen_point, shapes->point_count);
    sorted->boxes =
        WORK_BUFFER_FOR(context, &sorted->box_buffer, pixel_box, shapes->primitive_count);
    sorted->starts =
        WORK_BUFFER_FOR(context, &sorted->start_buffer, uint32_t, bins_tile_count(sorted) + 1);
    work->counters = WORK_BUFFER_FOR(context, &sorted->count_buffer, uint32_t, counter_count);
    if (work->counters) {
        memset(work->counters, 0, counter_count * sizeof work->counters[0]);
    }
    return sorted->points && sorted->boxes && sorted->starts && work->counters;
}

bool bins_fill(fln_context *context, bins *sorted, const geometry *shapes, const view *seen,
               bins_use use, fln_error *error)
{
    sorted->seen = *seen;
    sorted->shapes = shapes;
    sorted->use = use;
    sorted->columns = (seen->width + TILE_WIDTH - 1) / TILE_WIDTH;
    sorted->rows = (seen->height + TILE_HEIGHT - 1) / TILE_HEIGHT;
    const int32_t task_count =
        lesser((int32_t)(shapes->primitive_count / LEAST_TASK_PRIMITIVES) + 1,
               (int32_t)context->threads * TASKS_PER_THREAD);
    sorting work = {sorted, context->isa, (uint32_t)task_count, NULL};
    if (!make_room(context, &work)) {
        return fail_memory(error);
    }
    tasks_run(context, work.task_count, project_points, &work);
    tasks_run(context, work.task_count, count_entries, &work);
    const uint64_t total = turn_counts_into_places(&work);
    if (total > LIMIT_DRAWN_PRIMITIVES) {
        return fail(error, FLN_ERROR_LIMIT,
                    "too many large shapes overlap in the picture; draw fewer or smaller ones");
    }
    sorted->entries = WORK_BUFFER_FOR(context, &sorted->entry_buffer, uint32_t, total);
    if (!sorted->entries) {
        return fail_memory(error);
    }
    tasks_run(context, work.task_count, write_entries, &work);
    return true;
}

void bins_free(const fln_context *context, bins *sorted)
{
    work_buffer_free(context, &sorted->point_buffer);
    work_buffer_free(context, &sorted->box_buffer);
    work_buffer_free(context, &sorted->start_buffer);
    work_buffer_free(context, &sorted->count_buffer);
    work_buffer_free(context, &sorted->entry_buffer);
}
