#include "bake/cleanup/skirts.h"

#include "anatomy/humanoid.h"

/* A forearm's twist bones may hang beside it, so it is known by its place: it begins at this share
 * of the way from the shoulder to the elbow. */
#define FOREARM_FROM 0.8F

static bool is_on_forearm(const rig_survey *survey, const humanoid *parts, int32_t bone)
{
    for (int side = 0; side < SIDE_COUNT; side++) {
        const int32_t shoulder = parts->limbs[side][LIMB_UPPER_ARM];
        if (survey_in_branch(survey, shoulder, bone)) {
            const int32_t elbow = parts->limbs[side][LIMB_LOWER_ARM];
            return survey_distance(survey, shoulder, bone) >
                   FOREARM_FROM * survey_distance(survey, shoulder, elbow);
        }
    }
    return false;
}

/* Whether it hangs from the hips, the lowest part of the spine or a leg. */
static bool is_below_chest(const rig_survey *survey, const humanoid *parts, int32_t bone)
{
    const int32_t shoulders = survey_common_ancestor(
        survey, parts->limbs[SIDE_LEFT][LIMB_UPPER_ARM], parts->limbs[SIDE_RIGHT][LIMB_UPPER_ARM]);
    return !survey_in_branch(survey, shoulders, bone) &&
           !survey_in_branch(survey, parts->trunk[TRUNK_CHEST], bone);
}

/* Half way between the cloth's own normal, which pleats tilt, and the way out from the hips. */
static skirt_side side_at(const outfit *coarse, uint32_t part, const skin_sample *sample,
                          float3 hips)
{
    const skinned_surface *surface = &coarse->parts[part].surface;
    float3 corners[3];
    skinned_rest_corners(surface, sample->triangle, corners);
    const float3 radial = unit3((triangle_centre(corners) - hips) * (float3){1, 0, 1});
    const float3 normal = unit3(triangle_normal(corners));
    const float3 outward = radial + (dot3(normal, radial) < 0 ? -normal : normal);
    const int32_t bone = skinned_triangle_bone(surface, sample->triangle);
    return (skirt_side){in_bone_space(coarse->rig, bone, outward, false), bone};
}

static void find_on_person(cleanup_model *model, const rig_survey *survey, const humanoid *parts,
                           arena *memory)
{
    const outfit *coarse = &model->coarse;
    const skinned_surface *body = &coarse->parts[PART_BODY].surface;
    model->is_on_forearm = ARENA_NEW(memory, bool, body->triangle_count);
    for (uint32_t index = 0; !memory->failed && index < body->triangle_count; index++) {
        model->is_on_forearm[index] =
            is_on_forearm(survey, parts, skinned_triangle_bone(body, index));
    }
    const float3 hips = (load3(survey->bones[parts->limbs[SIDE_LEFT][LIMB_UPPER_LEG]].position) +
                         load3(survey->bones[parts->limbs[SIDE_RIGHT][LIMB_UPPER_LEG]].position)) /
                        2;
    for (int32_t bone = 0; (uint32_t)bone < coarse->rig->bone_count; bone++) {
        const uint32_t part = coarse->bone_parts[bone];
        garment_model *garment = &model->garments[part];
        if (part == PART_BODY || garment->sides || !is_below_chest(survey, parts, bone)) {
            continue;
        }
        garment->sides = ARENA_NEW(memory, skirt_side, garment->sample_count);
        for (uint32_t index = 0; garment->sides && index < garment->sample_count; index++) {
            garment->sides[index] = side_at(coarse, part, &garment->samples[index], hips);
        }
    }
}

bool skirts_find(cleanup_model *model, const fln_asset *asset, arena *memory)
{
    SCRATCH_ARENA(scratch, memory->context);
    rig_survey survey;
    found_humanoid human;
    fln_error refusal = {0};
    if (rig_survey_make(asset, &scratch, &survey, &refusal) &&
        humanoid_find(&survey, &human, &refusal) && human.evidence) {
        find_on_person(model, &survey, &human.parts, memory);
    }
    return refusal.code != FLN_ERROR_MEMORY && !memory->failed;
}
