#include "bake/motion/handover.h"

#include "model/timeline/rotation.h"

enum { FADE_STEPS = STEPS_PER_SECOND / 4 };
#define SAME_POSE 1e-5F

static void fade_column(motion *later, uint32_t column, const fln_transform *wanted)
{
    const size_t width = later->played->chains->written.count;
    fln_transform *local = &later->simulated[column];
    float turn[3];
    float shift[3];
    float growth[3];
    rotation_step(local->rotation, wanted->rotation, turn);
    glm_vec3_sub((float *)wanted->translation, local->translation, shift);
    glm_vec3_sub((float *)wanted->scale, local->scale, growth);
    for (uint32_t step = 0; step < later->first_unblended; step++, local += width) {
        const float share = 1 - glm_smooth((float)step / (float)later->first_unblended);
        float partial[3];
        glm_vec3_scale(turn, share, partial);
        rotation_advance(local->rotation, partial, local->rotation);
        glm_vec3_muladds(shift, share, local->translation);
        glm_vec3_muladds(growth, share, local->scale);
    }
}

bool handover_blend(motion *later, const motion *earlier)
{
    const clip_run *before = earlier->played;
    const uint32_t width = later->played->chains->written.count;
    SCRATCH_ARENA(scratch, before->memory.context);
    fln_transform *pose = clip_run_new_pose(before, &scratch);
    fln_transform *last_row = ARENA_NEW(&scratch, fln_transform, before->chains->written.count);
    fln_transform *wanted = ARENA_NEW(&scratch, fln_transform, width);
    if (scratch.failed) {
        return false;
    }
    timeline_sample_keys(&before->line, before->line.clip->duration, pose);
    motion_sample(earlier, before->line.clip->duration, pose, last_row);
    clip_run_write_row(before, last_row, pose);
    clip_run_read_row(later->played, pose, wanted);
    if (transforms_difference(wanted, later->simulated, width) > SAME_POSE) {
        later->first_unblended = (uint32_t)fmin(FADE_STEPS, fmax(later->step_count, 1));
        for (uint32_t column = 0; column < width; column++) {
            fade_column(later, column, &wanted[column]);
        }
    }
    return true;
}
