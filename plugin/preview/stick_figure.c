#include "preview/stick_figure.h"

#include "model/transform.h"

enum { MOST_BEADS_PER_BONE = 96, MOST_BEADS = 400000 };

/* A joint's diameter, as a share of the rig's size and at most of its bone's length. */
#define JOINT_SIZE 0.034F
#define JOINT_SIZE_OF_BONE 0.6F

stick_figure stick_figure_create(arena *memory, const fln_rig *rig)
{
    const uint32_t affordable = MOST_BEADS / rig->bone_count;
    const uint32_t beads = affordable < MOST_BEADS_PER_BONE ? affordable : MOST_BEADS_PER_BONE;
    const size_t count = (size_t)beads * rig->bone_count;
    return (stick_figure){rig, beads, ARENA_NEW(memory, float, 3 * count),
                          ARENA_NEW(memory, float, count), ARENA_NEW(memory, float, 3 * count)};
}

bool stick_figure_shows(const fln_rig *rig, int32_t bone)
{
    const int32_t parent = rig->parents[bone];
    if (parent == FLN_NONE) {
        return false;
    }
    const float *place = rig->rest_matrices[parent].columns[3];
    const int32_t first = rig->first_children[bone];
    const bool is_fork = first != FLN_NONE && rig->next_siblings[first] != FLN_NONE;
    const bool is_stray = first == FLN_NONE && rig->parents[parent] == FLN_NONE;
    return place[0] != 0 || place[1] != 0 || place[2] != 0 || !(is_fork || is_stray);
}

instance_set stick_figure_pose(const stick_figure *figure, const matrix *bones)
{
    vec3 joint_color = {0.95F, 0.42F, 0.12F};
    vec3 bone_color = {0.72F, 0.7F, 0.66F};
    const fln_rig *rig = figure->rig;
    size_t count = 0;
    for (int32_t bone = 0; bone < (int32_t)rig->bone_count; bone++) {
        if (!stick_figure_shows(rig, bone)) {
            continue;
        }
        matrix end = bones[bone];
        matrix start = bones[rig->parents[bone]];
        const float length = glm_vec3_distance(start.columns[3], end.columns[3]);
        const float joint = glm_min(rig->size * JOINT_SIZE, length * JOINT_SIZE_OF_BONE);
        for (uint32_t bead = 0; bead < figure->beads_per_bone; bead++, count++) {
            const float share = (float)bead / (float)figure->beads_per_bone;
            glm_vec3_lerp(end.columns[3], start.columns[3], share, figure->positions + 3 * count);
            glm_vec3_copy(bead == 0 ? joint_color : bone_color, figure->colors + 3 * count);
            figure->sizes[count] = joint * (bead == 0 ? 1 : 0.5F + 0.3F * share);
        }
    }
    return (instance_set){.arrays = {.shape = FLN_INSTANCE_SPHERE,
                                     .count = (uint32_t)count,
                                     .positions = figure->positions,
                                     .sizes = figure->sizes,
                                     .colors = figure->colors},
                          .smoothness = 0.3F,
                          .casts_shadow = true};
}
