#include "bake/motion/prop_cycle.h"

#include "model/transform.h"

/* A gap may be this many frames' motion, as for the character's own ends. */
#define FRAMES_OF_GAP 2.5F
/* Over the character's gap, which is measured at joints and not on the skin. */
#define TRAVEL_SLACK 1.25F
#define NO_GAP_SHARE 0.01F /* of the rig's size */

/* The farthest that any part of a prop goes between two times of the whole clip. */
static float travel_between(posed_scenery *posed, const matrix *bones, double from, double to)
{
    posed_scenery_set(posed, from, bones, NULL);
    posed_scenery_remember(posed);
    posed_scenery_set(posed, to, bones, NULL);
    return posed_scenery_travel(posed);
}

bool props_come_round(const scenery *around, const timeline *line, arena *memory)
{
    if (!around) {
        return true;
    }
    SCRATCH_ARENA(scratch, memory->context);
    const fln_clip *clip = line->clip;
    posed_scenery *posed = posed_scenery_create(around, &scratch);
    fln_transform *pose = ARENA_NEW(&scratch, fln_transform, clip->rig->bone_count);
    matrix *first = ARENA_NEW(&scratch, matrix, clip->rig->bone_count);
    matrix *last = ARENA_NEW(&scratch, matrix, clip->rig->bone_count);
    if (scratch.failed) {
        memory->failed = true;
        return false;
    }
    clip_sample(clip, 0, pose);
    rig_matrices(clip->rig, pose, first);
    clip_sample(clip, clip->duration, pose);
    rig_matrices(clip->rig, pose, last);
    float own_gap = 0;
    for (uint32_t bone = 0; bone < clip->rig->bone_count; bone++) {
        own_gap =
            fmaxf(own_gap, length3(matrix_axis(&last[bone], 3) - matrix_axis(&first[bone], 3)));
    }
    const double end = line->begin + clip->duration;
    const float step = fmaxf(travel_between(posed, first, line->begin, line->begin + line->frame),
                             travel_between(posed, first, end - line->frame, end));
    const float gap = travel_between(posed, first, line->begin, end);
    return isfinite(gap) &&
           gap <= FRAMES_OF_GAP * step + TRAVEL_SLACK * own_gap + NO_GAP_SHARE * clip->rig->size;
}
