#include "bake/motion/motion.h"

#include "model/timeline/rotation.h"

#include <float.h>
#include <string.h>

double motion_slack(const motion *recorded, double time)
{
    const double on_timeline = fabs(recorded->played->line.clip->start) + time;
    return fmin(0.25, 1e-4 + 2 * FLT_EPSILON * on_timeline * STEPS_PER_SECOND);
}

/* One bone at two successive steps. */
typedef struct step_pair {
    const fln_transform *animated[2];
    const fln_transform *simulated[2];
} step_pair;

/* The share of the animation's change between two steps that the simulated bone followed: 1 if it
 * keeps a fixed offset from the animation, 0 if it does not move with it. */
static float share_followed(double offset_change, double animated_change)
{
    return offset_change >= animated_change ? 0 : (float)(1 - offset_change / animated_change);
}

/* A linear blend of two steps would lose what the animation does between them, even at a weight of
 * 0. So that detail is added back, in the share that the bone follows the animation. */
static fln_transform between_steps(const step_pair *pair, float share, const fln_transform *keyed,
                                   const bridge *across, int32_t bone)
{
    fln_transform offsets[2] = {TRANSFORM_IDENTITY, TRANSFORM_IDENTITY};
    for (int end = 0; end < 2; end++) {
        rotation_offset(pair->animated[end]->rotation, pair->simulated[end]->rotation,
                        offsets[end].rotation);
        for (int axis = 0; axis < 3; axis++) {
            offsets[end].translation[axis] =
                pair->simulated[end]->translation[axis] - pair->animated[end]->translation[axis];
            const float scale = pair->animated[end]->scale[axis];
            offsets[end].scale[axis] = scale != 0 ? pair->simulated[end]->scale[axis] / scale : 1;
        }
    }
    float turn_followed =
        share_followed(quat_angle(offsets[0].rotation, offsets[1].rotation),
                       quat_angle(pair->animated[0]->rotation, pair->animated[1]->rotation));
    float shift_followed = share_followed(
        distance_between(offsets[0].translation, offsets[1].translation),
        distance_between(pair->animated[0]->translation, pair->animated[1]->translation));
    if (across) {
        const bool is_inert =
            transforms_difference(pair->animated[0], pair->simulated[0], 1) < 1e-6F &&
            transforms_difference(pair->animated[1], pair->simulated[1], 1) < 1e-6F;
        turn_followed = shift_followed = is_inert || bridge_makes_jump(across, bone) ? 1 : 0;
    }
    fln_transform result = share == 1
                               ? *pair->simulated[1]
                               : transform_blend(pair->simulated[0], pair->simulated[1], share);
    fln_transform offset = transform_blend(&offsets[0], &offsets[1], share);
    if (turn_followed > 0) {
        quat_multiply(keyed->rotation, offset.rotation, offset.rotation);
        quat_slerp(result.rotation, offset.rotation, turn_followed, result.rotation);
    }
    for (int axis = 0; axis < 3; axis++) {
        const float following = keyed->translation[axis] + offset.translation[axis];
        result.translation[axis] = glm_lerp(result.translation[axis], following, shift_followed);
        result.scale[axis] = keyed->scale[axis] * offset.scale[axis];
    }
    return result;
}

bool motion_sample(const motion *recorded, double time, const fln_transform *pose,
                   fln_transform *row)
{
    const bone_list *written = &recorded->played->chains->written;
    double position = fmin(time * recorded->rate, recorded->step_count);
    if (fabs(position - round(position)) <= motion_slack(recorded, time)) {
        position = round(position);
    }
    const uint32_t step = (uint32_t)ceil(position);
    const size_t later = (size_t)step * written->count;
    const bridge *across = recorded->bridges[step];
    if (position == step && !across) {
        memcpy(row, recorded->simulated + later, written->count * sizeof *row);
        const loop_fade *fade = &recorded->fade;
        return step >= recorded->first_unblended &&
               (step < fade->first || step >= fade->first + fade->count);
    }
    for (uint32_t column = 0; column < written->count; column++) {
        const size_t ends[2] = {later - written->count + column, later + column};
        const step_pair pair = {{&recorded->animated[ends[0]], &recorded->animated[ends[1]]},
                                {&recorded->simulated[ends[0]], &recorded->simulated[ends[1]]}};
        const int32_t bone = written->items[column];
        row[column] =
            between_steps(&pair, (float)(position - (step - 1)), &pose[bone], across, bone);
    }
    return position == step && step == recorded->step_count;
}
