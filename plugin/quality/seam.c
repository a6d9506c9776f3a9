#include "quality/seam.h"

#include "model/timeline/rotation.h"

#include <float.h>
#include <string.h>

/* An acceleration below this (rig sizes a second squared) never counts as a kick. */
#define CALM_ACCELERATION 0.5

bool seam_inspector_init(seam_inspector *work, arena *memory)
{
    const chain_set *chains = work->input->chains;
    const timeline *source = work->input->source;
    work->pose = ARENA_COPY(memory, source->first_pose, source->clip->rig->bone_count);
    work->own_angles = ARENA_NEW(memory, float, chains->turned.count);
    for (int frame = 0; frame < 3; frame++) {
        work->tips[frame] = arena_allocate(memory, chains->point_count, sizeof *work->tips[frame]);
    }
    return !memory->failed;
}

/* The pose that a player has who repeats `line`. A time before 0 lies in the pass before, which is
 * moved back by what the clip travels. */
static void sample_looped(const seam_inspector *work, const timeline *line, double time)
{
    const quality_input *input = work->input;
    const double duration = input->source->clip->duration;
    const double in_pass = time < 0 ? time + input->source->period : time;
    for (uint32_t index = 0; index < input->chains->read.count; index++) {
        const int32_t bone = input->chains->read.items[index];
        work->pose[bone] = line->first_pose[bone];
    }
    timeline_sample_keys(line, fmin(in_pass, duration), work->pose);
    if (time >= 0) {
        return;
    }
    const bridge *seam = &input->source->bridges[input->source->cut_count];
    for (uint32_t index = 0; index < seam->bone_count; index++) {
        if (seam->bones[index].jumps) {
            bridge_cross_bone(&seam->bones[index], work->pose);
        }
    }
    const bone_list *read = &input->chains->read;
    for (uint32_t index = 0; in_pass > duration && index < read->count; index++) {
        const int32_t bone = read->items[index];
        work->pose[bone] = transform_blend(&work->pose[bone], &line->first_pose[bone],
                                           (float)((in_pass - duration) / (seam->end - duration)));
    }
}

static void keep_greater(seam_measure *greatest, float value, int32_t bone)
{
    if (value > greatest->value) {
        *greatest = (seam_measure){value, bone};
    }
}

/* In degrees, for the last key that sample_looped gave. */
static float angle_to_first(const seam_inspector *work, const timeline *line, int32_t bone)
{
    return (float)(quat_angle(work->pose[bone].rotation, line->first_pose[bone].rotation) *
                   DEGREES_PER_RADIAN);
}

seam_measure seam_angle(const seam_inspector *work)
{
    seam_measure greatest = {0, FLN_NONE};
    const bone_list *turned = &work->input->chains->turned;
    /* The last key, as the pass before has it. */
    sample_looped(work, work->input->source, -DBL_MIN);
    for (uint32_t index = 0; index < turned->count; index++) {
        work->own_angles[index] = angle_to_first(work, work->input->source, turned->items[index]);
    }
    sample_looped(work, work->baked, -DBL_MIN);
    for (uint32_t index = 0; index < turned->count; index++) {
        const int32_t bone = turned->items[index];
        keep_greater(&greatest, angle_to_first(work, work->baked, bone) - work->own_angles[index],
                     bone);
    }
    return greatest;
}

/* In metres a frame squared, over the frames between `first` and `last`. */
static seam_measure greatest_acceleration(const seam_inspector *work, const timeline *line,
                                          int64_t first, int64_t last)
{
    const chain_set *chains = work->input->chains;
    seam_measure greatest = {0, FLN_NONE};
    for (int64_t count = 0; first + count <= last; count++) {
        float(*before)[3] = work->tips[(count + 1) % 3];
        float(*now)[3] = work->tips[(count + 2) % 3];
        float(*after)[3] = work->tips[count % 3];
        sample_looped(work, line, (double)(first + count) / work->grid->fps);
        penetration_meter_place(work->meter, work->pose);
        memcpy(after, work->meter->centres, chains->point_count * sizeof *after);
        for (uint32_t point = 0; count >= 2 && point < chains->point_count; point++) {
            float middle[3];
            glm_vec3_center(before[point], after[point], middle);
            if (chains->points[point].child_count == 0) {
                keep_greater(&greatest, 2 * distance_between(middle, now[point]),
                             chains->points[point].bone);
            }
        }
    }
    return greatest;
}

seam_measure seam_kick(const seam_inspector *work)
{
    const frame_grid *grid = work->grid;
    const timeline *source = work->input->source;
    const double calm = CALM_ACCELERATION * source->clip->rig->size / (grid->fps * grid->fps);
    const int64_t whole_frames = (int64_t)(grid->duration * grid->fps + 0.01);
    const float inside = greatest_acceleration(work, work->baked, 0, whole_frames).value;
    const float animated = greatest_acceleration(work, source, -2, 1).value;
    seam_measure kick = greatest_acceleration(work, work->baked, -2, 1);
    kick.value /= fmaxf((float)calm, fmaxf(inside, animated));
    return kick;
}
