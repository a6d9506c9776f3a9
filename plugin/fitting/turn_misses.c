#include "fitting/turn_misses.h"

#include "model/timeline/rotation.h"

#include <math.h>
#include <string.h>

#define NEGLIGIBLE_RADIANS 1e-5

static size_t turn_floats(const turn_meter *meter)
{
    return 4 * meter->shots->frame_count * meter->markers.count;
}

static bool read_turns(const turn_meter *meter, bool with_swing, float *turns, fln_error *error)
{
    for (uint32_t index = 0; turns && index < meter->shots->count; index++) {
        const shot *each = &meter->shots->items[index];
        turns = shot_places(each, with_swing ? each->given : each->input, &meter->markers, turns,
                            error);
    }
    return turns;
}

bool turn_meter_init(turn_meter *meter, const part_list *parts, const shot_list *shots,
                     arena *memory, fln_error *error)
{
    *meter = (turn_meter){parts, shots, {MARKER_TURNS}};
    for (uint32_t index = 0; index < parts->count; index++) {
        meter->markers.count += parts->items[index].markers.count;
    }
    int32_t *bones = ARENA_NEW(memory, int32_t, meter->markers.count);
    meter->markers.swinging_bones = bones;
    meter->wanted = ARENA_NEW(memory, float, turn_floats(meter));
    if (memory->failed) {
        return fail_memory(error);
    }
    for (uint32_t index = 0; index < parts->count; index++) {
        const marker_set *own = &parts->items[index].markers;
        memcpy(bones, own->swinging_bones, own->count * sizeof *bones);
        bones += own->count;
    }
    return read_turns(meter, true, meter->wanted, error);
}

/* A part alone would not do. Chains share their substeps and the passes of a loop, which changes
 * their quick motion. */
static bool simulate(const turn_meter *meter, const dial_values *values, progress_tracker *tracker,
                     float *turns, arena *scratch, fln_error *error)
{
    part_list tried = *meter->parts;
    tried.items = ARENA_COPY(scratch, tried.items, tried.count);
    if (!tried.items) {
        return fail_memory(error);
    }
    for (uint32_t index = 0; index < tried.count; index++) {
        tried.items[index].values = values[index];
    }
    const shot_list *shots = meter->shots;
    fln_recipe *recipe = parts_write(&tried, NULL, shots->items->input->rig, error);
    for (uint32_t index = 0; recipe && turns && index < shots->count; index++) {
        turns = shot_simulate(&shots->items[index], recipe, &meter->markers, tracker, turns, error);
    }
    object_release(recipe);
    return recipe && turns;
}

/* The sum of the logarithms of the lengths of a path's differences. They are taken in place. */
static double sum_differences(vec3 *path, uint32_t count, uint32_t order)
{
    for (; order > 0 && count > 0; order--) {
        count--;
        for (uint32_t frame = 0; frame < count; frame++) {
            glm_vec3_sub(path[frame + 1], path[frame], path[frame]);
        }
    }
    double sum = 0;
    for (uint32_t frame = 0; frame < count; frame++) {
        sum += log(glm_vec3_norm(path[frame]) + NEGLIGIBLE_RADIANS);
    }
    return sum;
}

/* `path` is room for a shot's frames. */
static double cost_of_marker(const turn_meter *meter, const float *turns, uint32_t marker,
                             uint32_t order, vec3 *path)
{
    const shot_list *shots = meter->shots;
    double sum = 0;
    size_t at = 4 * (size_t)marker;
    for (const shot *each = shots->items; each < shots->items + shots->count; each++) {
        for (uint32_t frame = 0; frame < each->grid.count; frame++) {
            rotation_step(turns + at, meter->wanted + at, path[frame]);
            at += 4 * (size_t)meter->markers.count;
        }
        sum += sum_differences(path, each->grid.count, order);
    }
    return sum / (double)shots->frame_count;
}

bool turn_meter_measure(const turn_meter *meter, const dial_values *values, uint32_t order,
                        progress_tracker *tracker, double *costs, fln_error *error)
{
    SCRATCH_ARENA(scratch, meter->parts->recipe->base.context);
    float *turns = ARENA_NEW(&scratch, float, turn_floats(meter));
    vec3 *path = ARENA_NEW(&scratch, vec3, meter->shots->frame_count);
    if (scratch.failed) {
        return fail_memory(error);
    }
    if (values ? !simulate(meter, values, tracker, turns, &scratch, error)
               : !read_turns(meter, false, turns, error)) {
        return false;
    }
    for (uint32_t index = 0, marker = 0; index < meter->parts->count; index++) {
        costs[index] = 0;
        for (uint32_t own = 0; own < meter->parts->items[index].markers.count; own++) {
            costs[index] += cost_of_marker(meter, turns, marker++, order, path);
        }
    }
    return true;
}
