#include "rigging/rigged.h"

#include "model/bake_history.h"
#include "rigging/bound.h"

enum { USUAL_BONE_BUDGET = 48 };

/* The same keys for the larger rig. `origin` is NULL, or the clip's own. */
static fln_clip *carry_keys(const fln_clip *clip, const fln_rig *rig, const source_file *origin,
                            fln_error *error)
{
    fln_clip *carried = object_derive(clip, sizeof *carried, error);
    if (!carried) {
        return NULL;
    }
    carried->rig = rig;
    carried->origin = origin;
    carried->unbaked = NULL;
    carried->companion_count = 0;
    object_hold(carried, rig);
    return object_finish_creating(carried, true, error);
}

static fln_clip *carry_clip(const fln_clip *clip, const fln_rig *rig, const source_file *origin,
                            arena *memory, fln_error *error)
{
    fln_clip *carried = carry_keys(clip, rig, origin, error);
    if (!carried || !clip->unbaked) {
        return carried;
    }
    uint8_t *states = ARENA_NEW(memory, uint8_t, rig->bone_count);
    for (int32_t bone = 0; states && bone < (int32_t)clip->rig->bone_count; bone++) {
        states[bone] = clip_bone_state(clip, bone);
    }
    fln_clip *unbaked = carry_keys(clip->unbaked, rig, origin, error);
    const bool is_carried = unbaked && (states || fail_memory(error)) &&
                            clip_set_history(carried, unbaked, states, error);
    object_release(unbaked);
    return object_finish_creating(carried, is_carried, error);
}

/* A PMX's rigid bodies and morphs still apply. Any other source no longer matches the asset, so
 * nothing may patch it. */
static bool make_asset(fln_rigged *rigged, const fln_rig *rig, const fln_mesh *meshes,
                       arena *memory, fln_error *error)
{
    const fln_asset *before = rigged->before;
    const source_file *source =
        before->source && before->source->format == SOURCE_PMX ? before->source : NULL;
    const fln_clip **clips = ARENA_NEW(memory, const fln_clip *, before->clip_count);
    if (memory->failed) {
        return fail_memory(error);
    }
    for (uint32_t i = 0; i < before->clip_count; i++) {
        clips[i] = carry_clip(before->clips[i], rig, source, memory, error);
        if (!clips[i]) {
            return false;
        }
        object_hold(rigged, clips[i]);
        object_release(clips[i]);
        if (rigged->base.memory.failed) {
            return fail_memory(error);
        }
    }
    const fln_asset_desc desc = {.mesh_count = before->mesh_count,
                                 .material_count = before->material_count,
                                 .texture_count = before->texture_count,
                                 .clip_count = before->clip_count,
                                 .rig = rig,
                                 .meshes = meshes,
                                 .materials = before->materials,
                                 .textures = before->textures,
                                 .clips = clips};
    rigged->after = asset_create(&desc, source, error);
    object_hold(rigged, rigged->after);
    object_release(rigged->after);
    return rigged->after && (!rigged->base.memory.failed || fail_memory(error));
}

static bool refuse_nothing_found(const wardrobe *worn, const layout *laid, uint32_t budget,
                                 fln_error *error)
{
    const char *name = worn->body.survey.rig->name;
    if (laid->count > 0) {
        return fail(error, FLN_ERROR_ARGUMENT,
                    "%s: %u bones are too few for its skirt; allow at least 8", name, budget);
    }
    for (uint32_t i = 0; worn->has_choices && i < worn->surface.vertex_count; i++) {
        const surface_vertex *vertex = &worn->surface.vertices[i];
        if (worn->choices[i] > 0 && has_own_bones(vertex) && worn->body.swings[vertex->bone]) {
            return fail(error, FLN_ERROR_NOT_FOUND,
                        "%s: what was chosen has bones already, such as \"%s\", which a bake can "
                        "swing; if it holds another garment, choose that alone",
                        name, worn->body.survey.rig->names[vertex->bone]);
        }
    }
    if (worn->has_choices) {
        return fail(error, FLN_ERROR_NOT_FOUND,
                    "%s: nothing that was chosen hangs loose: it is tiny, or lies round an arm or "
                    "a leg, which never gets a chain; choose the garment without the body",
                    name);
    }
    return fail(error, FLN_ERROR_NOT_FOUND,
                "%s: found nothing that hangs loose and has no bones of its own; if there is such "
                "a garment, choose its mesh, its material or its vertices",
                name);
}

static bool add_bones(fln_rigged *rigged, const fln_asset *bound, const fln_rigging_desc *desc,
                      const fln_progress *progress, fln_error *error)
{
    SCRATCH_ARENA(scratch, bound->base.context);
    SCRATCH_BUFFER(text, bound->base.context);
    const uint32_t budget = desc->bone_budget ? desc->bone_budget : USUAL_BONE_BUDGET;
    fln_mesh *meshes = ARENA_COPY(&scratch, bound->meshes, bound->mesh_count);
    wardrobe worn;
    layout laid;
    new_bones made;
    if (!wardrobe_find(&worn, bound, desc, progress, &scratch, error)) {
        return false;
    }
    if (!layout_create(&laid, &worn, budget)) {
        return fail_memory(error);
    }
    if (laid.bone_count == 0) {
        return refuse_nothing_found(&worn, &laid, budget, error);
    }
    rigged->bone_count = laid.bone_count;
    if (!progress_report(progress, RIGGING_STAGE, 0.8, error) ||
        !make_bones(rigged, &worn, &laid, &made, error)) {
        return false;
    }
    reskin_meshes(rigged, &worn, &laid, &made, meshes);
    const bool is_made = make_asset(rigged, made.rig, meshes, &scratch, error);
    object_release(made.rig);
    if (!is_made) {
        return false;
    }
    explain_rigging(rigged, &worn, &laid, &text);
    rigged->explanation = text.failed ? NULL : arena_string(&rigged->base.memory, text.data);
    return rigged->explanation || fail_memory(error);
}

fln_rigged *rigged_create(const fln_asset *asset, const fln_rigging_desc *desc,
                          const fln_progress *progress, fln_error *error)
{
    fln_rigged *rigged = object_create(asset->base.context, sizeof *rigged, error);
    if (!rigged) {
        return NULL;
    }
    rigged->before = asset;
    object_hold(rigged, asset);
    const fln_asset *bound = asset_as_bound(asset, error);
    const bool is_added = bound && add_bones(rigged, bound, desc, progress, error);
    object_release(bound);
    return object_finish_creating(rigged, is_added, error);
}
