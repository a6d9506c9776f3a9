#include "bake/partners.h"

#include "base/bounds.h"
#include "base/files.h"
#include "base/progress_tracker.h"

#include <string.h>

uint32_t partner_count(const fln_baked *baked)
{
    return baked->props ? baked->props->around.count - baked->props->first_partner : 0;
}

const scenery_prop *partner_body(const fln_baked *baked, uint32_t partner)
{
    return &baked->props->around.props[baked->props->first_partner + partner];
}

/* The result for the partner of that name; NULL if there is none, or it stands at rest. */
static const fln_baked *find_partner(const fln_baked *baked, const scenery_prop *body)
{
    for (uint32_t partner = 0; partner < partner_count(baked); partner++) {
        if (strcmp(partner_body(baked, partner)->name, body->name) == 0) {
            return baked->partners[partner];
        }
    }
    return NULL;
}

/* A new reference to the partner's clip. If it plays that beside an earlier clip too, the results
 * differ, so this one becomes a new clip of its file. */
static const fln_clip *clip_to_bake(fln_baked *const *baked, uint32_t index,
                                    const scenery_prop *body, fln_error *error)
{
    for (uint32_t earlier = 0; earlier < index; earlier++) {
        const fln_baked *other = find_partner(baked[earlier], body);
        if (other && strcmp(other->whole->name, body->clip->name) == 0) {
            const fln_clip *base = body->clip->unbaked ? body->clip->unbaked : body->clip;
            fln_clip *copy = object_derive(base, sizeof *copy, error);
            if (copy) {
                copy->name = arena_format(&copy->base.memory, "%s with %s", base->name,
                                          baked[index]->whole->name);
                copy->origin = NULL;
                copy->origin_index = FLN_NONE;
            }
            return copy ? object_finish_creating(copy, true, error) : NULL;
        }
    }
    object_retain(body->clip);
    return body->clip;
}

static bool bake_partner(fln_baked *const *baked, uint32_t index, uint32_t partner,
                         const fln_bake_desc *desc, const fln_progress *progress, fln_error *error)
{
    fln_baked *own = baked[index];
    const uint32_t place = own->props->first_partner + partner;
    const scenery_prop *body = partner_body(own, partner);
    if (!desc->asset || desc->asset->rig != own->input->rig) {
        return recipe_fail(own->recipe, &own->recipe->settings.place, "partners", error,
                           "a partner needs the character's meshes to meet; bake with its asset");
    }
    const fln_clip *finished[LIMIT_PROPS] = {own->whole};
    for (uint32_t earlier = 0; earlier < partner; earlier++) {
        finished[1 + earlier] = own->partners[earlier] ? own->partners[earlier]->whole : NULL;
    }
    const fln_bake_desc how = {.flags = desc->flags, .asset = body->shape->asset};
    const scenery *around = prop_set_seen_by(own->props, partner, desc->asset, finished, error);
    const fln_clip *clip = around ? clip_to_bake(baked, index, body, error) : NULL;
    fln_baked *result = NULL;
    const bool succeeded = clip && bake_clips_among(&clip, 1, own->props->recipes[place], &how,
                                                    around, progress, &result, error);
    object_hold(own, result);
    own->partners[partner] = result;
    object_release(result);
    object_release(clip);
    object_release(around);
    return succeeded && (!own->base.memory.failed || fail_memory(error));
}

static bool bake_partners(fln_baked *const *baked, uint32_t count, const fln_bake_desc *desc,
                          const fln_progress *progress, fln_error *error)
{
    for (uint32_t index = 0; index < count; index++) {
        const uint32_t partners = partner_count(baked[index]);
        baked[index]->partners = ARENA_NEW(&baked[index]->base.memory, const fln_baked *, partners);
        if (!baked[index]->partners) {
            return fail_memory(error);
        }
        for (uint32_t partner = 0; partner < partners; partner++) {
            const double share = 1.0 / count / partners;
            progress_part part = {progress, share * (index * partners + partner), share};
            const fln_progress own = progress_of_part(&part);
            if (partner_body(baked[index], partner)->clip &&
                !bake_partner(baked, index, partner, desc, &own, error)) {
                return false;
            }
        }
    }
    return true;
}

bool bake_clips(const fln_clip *const *clips, uint32_t count, const fln_recipe *recipe,
                const fln_bake_desc *desc, const fln_progress *progress, fln_baked **baked,
                fln_error *error)
{
    /* The files are loaded and set up once, here, where the host can be told and can cancel. */
    const prop_set *loaded = NULL;
    progress_part part = {progress, 0, 0};
    const fln_progress own = progress_of_part(&part);
    if (count > 0 && !prop_set_load(&(prop_user){clips[0]->rig, recipe, .skips_clips = true}, &own,
                                    &loaded, error)) {
        return false;
    }
    part.share = 1.0 / (1 + recipe->settings.partners.count);
    bool succeeded = bake_clips_among(clips, count, recipe, desc, NULL, &own, baked, error);
    part = (progress_part){progress, part.share, 1 - part.share};
    if (succeeded && !(succeeded = bake_partners(baked, count, desc, &own, error))) {
        for (uint32_t index = 0; index < count; index++) {
            object_release(baked[index]);
            baked[index] = NULL;
        }
    }
    object_release(loaded);
    return succeeded;
}

/* The result's quality, with a list of its partners'. NULL if memory runs out. */
static const quality *link_quality(const fln_baked *baked, arena *memory)
{
    quality *first = ARENA_COPY(memory, baked->measured, 1);
    quality *last = first;
    for (uint32_t partner = 0; last && partner < partner_count(baked); partner++) {
        if (baked->partners[partner]) {
            quality *next = ARENA_COPY(memory, baked->partners[partner]->measured, 1);
            last->next_partner = next;
            if ((last = next)) {
                last->partner_name = partner_body(baked, partner)->name;
            }
        }
    }
    return first;
}

fln_blob *bake_report(const fln_baked *const *baked, uint32_t count, fln_error *error)
{
    SCRATCH_ARENA(scratch, baked[0]->base.context);
    const quality **measured = ARENA_NEW(&scratch, const quality *, count);
    if (!measured) {
        fail_memory(error);
        return NULL;
    }
    for (uint32_t index = 0; index < count; index++) {
        measured[index] = link_quality(baked[index], &scratch);
    }
    if (scratch.failed) {
        fail_memory(error);
        return NULL;
    }
    return quality_report(measured, count, error);
}

const char *partner_path(const fln_baked *baked, uint32_t partner, const char *path, arena *memory)
{
    const scenery_prop *body = partner_body(baked, partner);
    const fln_baked *result = baked->partners[partner];
    const char *dot = strrchr(path_name(path), '.');
    const int stem = (int)(dot ? (size_t)(dot - path) : strlen(path));
    const char *alike = arena_format(memory, "%.*s.%s%s", stem, path, body->name, dot ? dot : "");
    /* A skeleton alone can be an FBX from any source. */
    if (!alike || (result->options.animation_only && path_has_extension(path, ".fbx")) ||
        bake_check_output(body->shape->asset, &result->whole, 1, alike, &(fln_error){0})) {
        return alike;
    }
    return arena_format(memory, "%.*s.%s.glb", stem, path, body->name);
}

/* Writes the partner with its clips from that result on, unless an earlier result has it too. */
static bool write_partner(const fln_baked *const *baked, uint32_t count, uint32_t first,
                          uint32_t partner, const char *path, const fln_progress *progress,
                          fln_error *error)
{
    const scenery_prop *body = partner_body(baked[first], partner);
    const fln_asset *asset = body->shape->asset;
    for (uint32_t index = 0; index < first; index++) {
        if (find_partner(baked[index], body)) {
            return true;
        }
    }
    SCRATCH_ARENA(scratch, asset->base.context);
    const fln_baked **results = ARENA_NEW(&scratch, const fln_baked *, count);
    const char *own_path = partner_path(baked[first], partner, path, &scratch);
    if (scratch.failed) {
        return fail_memory(error);
    }
    uint32_t found = 0;
    for (uint32_t index = first; index < count; index++) {
        results[found] = find_partner(baked[index], body);
        if (results[found] && results[found]->whole->rig != asset->rig) {
            return fail(
                error, FLN_ERROR_ARGUMENT,
                "%s: the partner \"%s\" is another character in clip \"%s\" than in \"%s\"; "
                "give each a \"name\" of its own",
                own_path, body->name, baked[index]->whole->name, baked[first]->whole->name);
        }
        found += results[found] != NULL;
    }
    return bake_write_character(asset, results, found, own_path, progress, error);
}

bool bake_write(const fln_asset *asset, const fln_baked *const *baked, uint32_t count,
                const char *path, const fln_progress *progress, fln_error *error)
{
    if (!bake_write_character(asset, baked, count, path, progress, error)) {
        return false;
    }
    for (uint32_t index = 0; index < count; index++) {
        for (uint32_t partner = 0; partner < partner_count(baked[index]); partner++) {
            /* The character's own file has taken the progress to its end. */
            progress_part part = {progress, 1, 0};
            const fln_progress own = progress_of_part(&part);
            if (baked[index]->partners[partner] &&
                !write_partner(baked, count, index, partner, path, &own, error)) {
                return false;
            }
        }
    }
    return true;
}
