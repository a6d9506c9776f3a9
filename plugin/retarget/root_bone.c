#include "retarget/root_bone.h"

#include <string.h>
#include <strings.h>

/* Of the rig's size: how far a root lies from the hips at least. */
#define ROOT_DISTANCE 0.12F

static bool is_joint(const rig_survey *survey, int32_t bone)
{
    for (uint32_t index = 0; index < survey->asset->mesh_count; index++) {
        const fln_mesh *mesh = &survey->asset->meshes[index];
        for (uint32_t joint = 0; joint < mesh->joint_count; joint++) {
            if (mesh->joint_bones[joint] == bone) {
                return true;
            }
        }
    }
    return false;
}

int32_t find_creature_hips(const rig_survey *survey)
{
    const fln_rig *rig = survey->rig;
    int32_t largest = 0;
    for (int32_t bone = 0; bone < (int32_t)rig->bone_count; bone++) {
        largest =
            survey->bones[bone].branch_size > survey->bones[largest].branch_size ? bone : largest;
    }
    while (largest != FLN_NONE) {
        const int32_t bone = largest;
        uint32_t limbs = 0;
        largest = FLN_NONE;
        for (int32_t child = rig->first_children[bone]; child != FLN_NONE;
             child = rig->next_siblings[child]) {
            const surveyed_bone *facts = &survey->bones[child];
            limbs += facts->branch_size > 2 && !(facts->words & WORD(HELPER));
            if (largest == FLN_NONE || facts->branch_size > survey->bones[largest].branch_size) {
                largest = child;
            }
        }
        const bool is_at_origin =
            glm_vec3_norm(survey->bones[bone].position) < SAME_PLACE * survey->size;
        if (limbs >= 2 || (survey->bones[bone].skin > 0 && !is_at_origin)) {
            return bone;
        }
    }
    return FLN_NONE;
}

static bool is_named_as_root(const char *name)
{
    static const char *const words[] = {"root", "reference", "master", "trajectory", "全ての親"};
    for (name = bone_base_name(name); *name; name++) {
        for (size_t index = 0; index < COUNT_OF(words); index++) {
            if (strncasecmp(name, words[index], strlen(words[index])) == 0) {
                return true;
            }
        }
    }
    return false;
}

int32_t find_root_bone(const rig_survey *survey, int32_t hips, bool in_clip)
{
    enum { MOST_STEPS = 16 };
    int32_t best = FLN_NONE;
    int best_rank = 0;
    int32_t bone = hips == FLN_NONE ? FLN_NONE : survey->rig->parents[hips];
    for (int step = 0; step < MOST_STEPS && bone != FLN_NONE; step++) {
        const int rank = (in_clip && survey->bones[bone].animated ? 4 : 0) +
                         (is_named_as_root(survey->rig->names[bone]) ? 2 : 0) +
                         (is_joint(survey, bone) ? 1 : 0);
        const float distance = survey_distance(survey, bone, hips);
        const bool is_on_floor = distance > ROOT_DISTANCE * survey->size &&
                                 glm_vec3_norm(survey->bones[bone].position) < 0.5F * distance;
        if (rank > best_rank && is_on_floor) {
            best = bone;
            best_rank = rank;
        }
        bone = survey->rig->parents[bone];
    }
    return best;
}
