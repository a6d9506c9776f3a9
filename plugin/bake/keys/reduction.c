/* Ramer-Douglas-Peucker key reduction. A bone's error moves its descendants by at most its angle
 * and its share of scale times its reach, plus its shift. Parents go first, and at each key a bone
 * may use its share of the tolerance that they left. */
#include "bake/keys/reduction.h"

#include "model/timeline/rotation.h"
#include "quality/penetration_meter.h"

#include <float.h>
#include <string.h>

/* Keeps the search for the worst key short in long clips. */
enum { LONGEST_SPAN = 1024 };
/* The bound is checked on the keys; between them, arcs bulge a little. */
#define SAFETY 0.98F

typedef struct lever {
    float reach;        /* to the furthest point below the bone, along the bones */
    float scale_reach;  /* the same for an error of its scale; 0 if that is not keyed */
    float parent_scale; /* metres for each unit of its translation */
    uint32_t levels;    /* keyed bones on the longest way down, itself included */
    int32_t column;     /* FLN_NONE if it has no keys */
    int32_t above;      /* the column of the nearest keyed bone above it, or FLN_NONE */
} lever;

typedef struct column_work {
    const key_table *keys;
    uint32_t column;
    const lever *arm;
    const float *inherited; /* error at each key; NULL: none */
    float tolerance;
    float *errors;
    bool *kept;
} column_work;

static void measure_pose(const penetration_meter *meter, lever *levers, float *reaches)
{
    const chain_set *chains = meter->chains;
    memset(reaches, 0, chains->point_count * sizeof *reaches);
    for (uint32_t index = chains->point_count; index-- > 0;) {
        const chain_point *point = &chains->points[index];
        float tail[3];
        matrix_vector(meter->matrices[point->bone].values, point->tail, tail);
        reaches[index] = fmaxf(reaches[index], glm_vec3_norm(tail));
        levers[index].reach = fmaxf(levers[index].reach, reaches[index]);
        if (point->parent != FLN_NONE) {
            const float length =
                distance_between(meter->positions[index], meter->positions[point->parent]);
            const float scale =
                matrix_scale(meter->matrices[chains->points[point->parent].bone].values);
            reaches[point->parent] = fmaxf(reaches[point->parent], reaches[index] + length);
            levers[index].parent_scale = fmaxf(levers[index].parent_scale, scale);
        }
        /* The skin of a last bone is scaled too, and is taken to reach as far as the bone before.
         */
        if (point->scales) {
            levers[index].scale_reach = fmaxf(levers[index].reach, point->length);
        }
    }
}

static void count_levels(const chain_set *chains, lever *levers)
{
    for (uint32_t index = 0; index < chains->point_count; index++) {
        levers[index].column = FLN_NONE;
    }
    for (uint32_t column = 0; column < chains->written.count; column++) {
        levers[chains->bone_points[chains->written.items[column]]].column = (int32_t)column;
    }
    for (uint32_t index = 0; index < chains->point_count; index++) {
        const int32_t parent = chains->points[index].parent;
        levers[index].above = parent == FLN_NONE                  ? FLN_NONE
                              : levers[parent].column == FLN_NONE ? levers[parent].above
                                                                  : levers[parent].column;
    }
    for (uint32_t index = chains->point_count; index-- > 0;) {
        const int32_t parent = chains->points[index].parent;
        levers[index].levels += levers[index].column != FLN_NONE;
        if (parent != FLN_NONE && levers[parent].levels < levers[index].levels) {
            levers[parent].levels = levers[index].levels;
        }
    }
}

/* One for each point. Scale may be keyed, so lengths are the greatest over the clip. */
static const lever *measure_levers(const key_table *keys, const clip_run *played, arena *memory)
{
    const chain_set *chains = played->chains;
    lever *levers = ARENA_NEW(memory, lever, chains->point_count);
    float *reaches = ARENA_NEW(memory, float, chains->point_count);
    fln_transform *pose = clip_run_new_pose(played, memory);
    penetration_meter meter;
    if (!penetration_meter_init(&meter, played->line.clip->rig, chains, 0, memory)) {
        return NULL;
    }
    for (uint32_t key = 0; key < keys->count; key++) {
        timeline_sample_keys(&played->line, keys_time(keys, key), pose);
        clip_run_write_row(played, keys_row(keys, key), pose);
        penetration_meter_place(&meter, pose);
        measure_pose(&meter, levers, reaches);
    }
    count_levels(chains, levers);
    return levers;
}

/* The greatest share by which an axis is off. */
static float scale_error(const fln_transform *wanted, const fln_transform *got)
{
    float greatest = 0;
    for (int axis = 0; axis < 3; axis++) {
        greatest = fmaxf(greatest, fabsf(got->scale[axis] - wanted->scale[axis]) /
                                       fmaxf(fabsf(wanted->scale[axis]), FLT_EPSILON));
    }
    return greatest;
}

/* Sets the errors that leaving out the keys between two would cause. Returns the key furthest past
 * its share, or `first` if none is. */
static uint32_t try_span(const column_work *work, uint32_t first, uint32_t last)
{
    const key_table *keys = work->keys;
    const double begin = keys_time(keys, first);
    const double length = keys_time(keys, last) - begin;
    uint32_t worst = first;
    float worst_excess = 0;
    for (uint32_t key = first + 1; key < last; key++) {
        const fln_transform *wanted = &keys_row(keys, key)[work->column];
        const fln_transform got = transform_blend(&keys_row(keys, first)[work->column],
                                                  &keys_row(keys, last)[work->column],
                                                  (float)((keys_time(keys, key) - begin) / length));
        const float own =
            (float)quat_angle(wanted->rotation, got.rotation) * work->arm->reach +
            distance_between(wanted->translation, got.translation) * work->arm->parent_scale +
            (work->arm->scale_reach > 0 ? scale_error(wanted, &got) * work->arm->scale_reach : 0);
        const float inherited = work->inherited ? work->inherited[key] : 0;
        const float excess = own - (work->tolerance - inherited) / (float)work->arm->levels;
        work->errors[key] = inherited + own;
        if (excess > worst_excess) {
            worst_excess = excess;
            worst = key;
        }
    }
    return worst;
}

static void keep(const column_work *work, uint32_t key)
{
    work->kept[key] = true;
    work->errors[key] = work->inherited ? work->inherited[key] : 0;
}

static void reduce_column(const column_work *work)
{
    const uint32_t end = work->keys->count - 1;
    for (uint32_t key = 0; key < end; key += LONGEST_SPAN) {
        keep(work, key);
    }
    keep(work, end);
    for (uint32_t first = 0; first < end;) {
        uint32_t last = first + 1;
        while (!work->kept[last]) {
            last++;
        }
        const uint32_t worst = try_span(work, first, last);
        if (worst == first) {
            first = last;
        } else {
            keep(work, worst);
        }
    }
}

const bool *keys_reduce(const key_table *keys, clip_run *played, float tolerance, fln_error *error)
{
    const bone_list *written = &played->chains->written;
    const size_t cells = (size_t)written->count * keys->count;
    SCRATCH_ARENA(scratch, played->memory.context);
    bool *kept = ARENA_NEW(&played->memory, bool, cells);
    float *errors = ARENA_NEW(&scratch, float, cells);
    const lever *levers = measure_levers(keys, played, &scratch);
    if (!kept || !levers) {
        fail_memory(error);
        return NULL;
    }
    for (uint32_t column = 0; column < written->count; column++) {
        const lever *arm = &levers[played->chains->bone_points[written->items[column]]];
        reduce_column(&(column_work){
            .keys = keys,
            .column = column,
            .arm = arm,
            .inherited = arm->above == FLN_NONE ? NULL : errors + (size_t)arm->above * keys->count,
            .tolerance = SAFETY * tolerance,
            .errors = errors + (size_t)column * keys->count,
            .kept = kept + (size_t)column * keys->count,
        });
        if (!progress_tick(played->tracker, 1, error)) {
            return NULL;
        }
    }
    return kept;
}
