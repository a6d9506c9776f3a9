#include "anatomy/rig_survey.h"

#include <math.h>
#include <stdlib.h>

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

float percentile(float *values, uint32_t count, float share)
{
    qsort(values, count, sizeof *values, compare_floats);
    return values[lroundf(share * (float)(count - 1))];
}

bool track_varies(const fln_track *track)
{
    const bool cubic = track->interpolation == FLN_INTERPOLATION_CUBIC;
    const size_t stride = (size_t)track->width * (cubic ? 3 : 1);
    const float *first = track->values + (cubic ? track->width : 0);
    float largest = 1e-3F;
    for (uint32_t axis = 0; axis < track->width; axis++) {
        largest = fmaxf(largest, fabsf(first[axis]));
    }
    for (size_t key = 1; key < track->key_count; key++) {
        for (uint32_t axis = 0; axis < track->width; axis++) {
            if (fabsf(first[key * stride + axis] - first[axis]) > 1e-3F * largest) {
                return true;
            }
        }
    }
    return false;
}

static void note_motion(rig_survey *survey)
{
    for (uint32_t index = 0; index < survey->asset->clip_count; index++) {
        const fln_clip *clip = survey->asset->clips[index];
        for (uint32_t number = 0; number < clip->track_count; number++) {
            const fln_track *track = &clip->tracks[number];
            surveyed_bone *bone = &survey->bones[track->bone];
            if (!bone->animated && track->channel != FLN_CHANNEL_MORPH && track_varies(track)) {
                bone->animated = true;
                survey->has_motion = true;
            }
        }
    }
}

static void note_logic(rig_survey *survey)
{
    const rig_logic *logic = &survey->rig->logic;
    for (uint32_t index = 0; index < logic->constraint_count; index++) {
        const rig_constraint *constraint = &logic->constraints[index];
        survey->bones[constraint->source].drives |= constraint->kind == CONSTRAINT_INHERIT_TURN;
        survey->bones[constraint->bone].is_driven |= constraint->kind != CONSTRAINT_IK;
    }
    for (uint32_t index = 0; index < logic->link_count; index++) {
        surveyed_bone *link = &survey->bones[logic->links[index].bone];
        link->is_driven |= !link->drives;
    }
}

static void weigh_skin(rig_survey *survey)
{
    const fln_asset *asset = survey->asset;
    float total = 0;
    for (uint32_t index = 0; index < asset->mesh_count; index++) {
        total += (float)asset->meshes[index].vertex_count;
    }
    survey->has_skin = total > 0;
    for (uint32_t index = 0; survey->has_skin && index < asset->mesh_count; index++) {
        const fln_mesh *mesh = &asset->meshes[index];
        if (mesh->joint_count == 0) {
            if (mesh->bone != FLN_NONE) {
                survey->bones[mesh->bone].skin += (float)mesh->vertex_count / total;
            }
            continue;
        }
        for (size_t at = 0; at < (size_t)mesh->vertex_count * mesh->influence_count; at++) {
            survey->bones[mesh->joint_bones[mesh->joints[at]]].skin += mesh->weights[at] / total;
        }
    }
}

static void measure_size(rig_survey *survey)
{
    vec3 low = {INFINITY, INFINITY, INFINITY};
    vec3 high = {-INFINITY, -INFINITY, -INFINITY};
    for (uint32_t index = 0; index < survey->rig->bone_count; index++) {
        if (survey->bones[index].skin > 0) {
            glm_vec3_minv(low, survey->bones[index].position, low);
            glm_vec3_maxv(high, survey->bones[index].position, high);
        }
    }
    glm_vec3_sub(high, low, high);
    const float size = glm_vec3_max(high);
    survey->size = size > SAME_PLACE * survey->rig->size ? size : survey->rig->size;
}

static void sum_branches(rig_survey *survey)
{
    for (uint32_t index = survey->rig->bone_count; index-- > 0;) {
        surveyed_bone *bone = &survey->bones[index];
        bone->branch_size += 1;
        bone->branch_skin += bone->skin;
        const int32_t parent = survey->rig->parents[index];
        if (parent != FLN_NONE) {
            surveyed_bone *above = &survey->bones[parent];
            above->branch_size += bone->branch_size;
            above->branch_skin += bone->branch_skin;
            above->words_below |= bone->words | bone->words_below;
            above->reach = fmaxf(above->reach,
                                 bone->reach + glm_vec3_distance(above->position, bone->position));
        }
    }
}

static void order_depth_first(rig_survey *survey)
{
    const fln_rig *rig = survey->rig;
    uint32_t next_root = 0;
    for (uint32_t index = 0; index < rig->bone_count; index++) {
        surveyed_bone *bone = &survey->bones[index];
        if (rig->parents[index] == FLN_NONE) {
            bone->order = next_root;
            next_root += bone->branch_size;
        }
        survey->depth_first[bone->order] = (int32_t)index;
        uint32_t next = bone->order + 1;
        for (int32_t child = rig->first_children[index]; child != FLN_NONE;
             child = rig->next_siblings[child]) {
            survey->bones[child].order = next;
            next += survey->bones[child].branch_size;
        }
    }
}

/* In "RibbonGirl_Head" and "RibbonGirl_Hips", the ribbon is the character's name. */
static void drop_shared_words(rig_survey *survey)
{
    word_set shared = ~(word_set)0;
    word_set parts = 0;
    for (uint32_t index = 0; index < survey->rig->bone_count; index++) {
        const surveyed_bone *bone = &survey->bones[index];
        const word_set part = bone->words & (WORD(HIPS) | WORD(NECK) | WORD(HEAD) | WORD(FOOT));
        if (part && bone->branch_size > 1) {
            shared &= bone->words;
            parts |= part;
        }
    }
    const bool has_several_parts = (parts & (parts - 1)) != 0;
    for (uint32_t index = 0; has_several_parts && index < survey->rig->bone_count; index++) {
        survey->bones[index].words &= ~(shared & (SWING_WORDS | WORD_RANGE(HELPER, RIGID)));
    }
}

bool rig_survey_make(const fln_asset *asset, arena *memory, rig_survey *survey, fln_error *error)
{
    const fln_rig *rig = asset->rig;
    *survey = (rig_survey){.asset = asset,
                           .rig = rig,
                           .bones = ARENA_NEW(memory, surveyed_bone, rig->bone_count),
                           .depth_first = ARENA_NEW(memory, int32_t, rig->bone_count)};
    if (!survey->bones || !survey->depth_first) {
        return fail_memory(error);
    }
    for (uint32_t index = 0; index < rig->bone_count; index++) {
        glm_vec3_copy(rig->rest_matrices[index].columns[3], survey->bones[index].position);
        survey->bones[index].words = bone_words_read(rig->names[index]);
    }
    note_motion(survey);
    note_logic(survey);
    weigh_skin(survey);
    measure_size(survey);
    sum_branches(survey);
    order_depth_first(survey);
    drop_shared_words(survey);
    return true;
}

bool survey_in_branch(const rig_survey *survey, int32_t root, int32_t bone)
{
    return root != FLN_NONE && bone != FLN_NONE &&
           survey->bones[bone].order >= survey->bones[root].order &&
           survey->bones[bone].order < survey->bones[root].order + survey->bones[root].branch_size;
}

int32_t survey_common_ancestor(const rig_survey *survey, int32_t a, int32_t b)
{
    while (a != FLN_NONE && !survey_in_branch(survey, a, b)) {
        a = survey->rig->parents[a];
    }
    return a;
}

float survey_distance(const rig_survey *survey, int32_t a, int32_t b)
{
    return glm_vec3_distance(survey->bones[a].position, survey->bones[b].position);
}

bool survey_moves_skin(const rig_survey *survey, int32_t bone)
{
    return !survey->has_skin || survey->bones[bone].branch_skin > 0;
}
