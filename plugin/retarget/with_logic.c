#include "retarget/with_logic.h"

#include "anatomy/name_run.h"
#include "model/named_motion_clip.h"

/* Of the channels of one kind that act. */
typedef struct tally {
    uint32_t bound;
    name_run unbound;
} tally;

static tally count_channels(const named_motion *motion, const int32_t *bound, named_kind kind)
{
    tally counted = {0};
    for (uint32_t index = 0; index < motion->channel_count; index++) {
        const named_channel *channel = &motion->channels[index];
        if (channel->kind != kind || !named_channel_acts(motion, channel)) {
            continue;
        }
        if (bound[index] == FLN_NONE) {
            name_run_add(&counted.unbound, motion->names[index]);
        } else {
            counted.bound++;
        }
    }
    return counted;
}

static void explain_unbound(const tally *counted, const char *what, buffer *explanation)
{
    if (counted->unbound.count > 0) {
        buffer_format(explanation, "Unmatched %s: ", what);
        name_run_write(&counted->unbound, explanation);
        buffer_text(explanation, ".\n");
    }
}

/* A PMX file, or a file that a bake made from one. */
static bool is_mmd_model(const fln_asset *asset)
{
    const rig_logic *logic = &asset->rig->logic;
    return asset->source &&
           (asset->source->format == SOURCE_PMX || asset->source->morphs.morph_count > 0 ||
            (logic->constraint_count > 0 && !constraint_replaces_keys(&logic->constraints[0])));
}

/* Sets `result` if the target can play the VMD clip by name. Either way, says what is left out. */
static bool try_names(const fln_asset *source, const fln_clip *clip, const fln_asset *target,
                      const fln_retarget_desc *desc, const fln_progress *progress,
                      buffer *explanation, fln_clip **result, fln_error *error)
{
    SCRATCH_ARENA(scratch, target->base.context);
    const named_motion *motion = &clip->origin->motion;
    bool is_mapped = false;
    if (!retarget_map_overrides(source, target, desc, &is_mapped, error)) {
        return false;
    }
    const bool may_bind =
        is_mmd_model(target) && desc->method != FLN_RETARGET_HUMANOID && !is_mapped;
    const motion_target model = {target->rig,
                                 may_bind ? &target->source->morphs : &(morph_table){0},
                                 target->mesh_count, target->meshes};
    const int32_t *bound = named_motion_bind(motion, &model, &scratch);
    if (!bound) {
        return fail_memory(error);
    }
    const tally bones = count_channels(motion, bound, NAMED_BONE);
    const tally morphs = count_channels(motion, bound, NAMED_MORPH);
    const bool moves_bones = bones.bound + bones.unbound.count > 0;
    /* A model with other names for its bones is retargeted like any character. */
    if (may_bind && (bones.bound > 0 || !moves_bones)) {
        buffer_format(explanation, "Bound %u bone%s and %u morph%s by name.\n", bones.bound,
                      bones.bound == 1 ? "" : "s", morphs.bound, morphs.bound == 1 ? "" : "s");
        explain_unbound(&bones, "bones", explanation);
        explain_unbound(&morphs, "morphs", explanation);
        *result = named_motion_clip(motion, &model, bound, desc->name ? desc->name : clip->name,
                                    progress, error);
        return *result != NULL;
    }
    if (!moves_bones && morphs.unbound.count > 0) {
        return fail(error, FLN_ERROR_NOT_FOUND,
                    "%s: it has only morphs, which play on a PMX model and not on %s; use the file "
                    "with the body's motion",
                    clip->rig->name, target->rig->name);
    }
    if (morphs.bound + morphs.unbound.count > 0) {
        buffer_text(
            explanation,
            "Its morphs are left out: they play only when it is bound by name to a PMX model.\n");
    }
    return true;
}

fln_clip *retarget_with_logic(const fln_asset *source, const fln_clip *clip,
                              const fln_asset *target, const fln_retarget_desc *desc,
                              const fln_progress *progress, buffer *explanation, fln_error *error)
{
    const bool is_vmd = clip->origin && clip->origin->format == SOURCE_VMD;
    fln_clip *result = NULL;
    if (is_vmd && !try_names(source, clip, target, desc, progress, explanation, &result, error)) {
        return NULL;
    }
    if (!result) {
        return retarget_clip(source, clip, target, desc, progress, explanation, error);
    }
    if (desc->root_motion != FLN_ROOT_MOTION_KEEP) {
        SCRATCH_BUFFER(unused, target->base.context);
        const fln_retarget_desc moving = {.method = FLN_RETARGET_BY_NAME,
                                          .root_motion = desc->root_motion};
        const fln_clip *bound = result;
        result = retarget_clip(target, bound, target, &moving, progress, &unused, error);
        object_release(bound);
    }
    return result;
}
