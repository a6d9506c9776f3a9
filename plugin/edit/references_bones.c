#include "edit/edit.h"
#include "edit/references.h"

/* `before` and `after` give each bone's chain. */
static bool has_lost_a_bone(const link_settings *link, const fln_rig *rig, const int32_t *before,
                            const int32_t *after)
{
    bool has_lost = false;
    for (uint32_t i = 0; i < link->bones.count; i++) {
        const int32_t bone = rig_find(rig, link->bones.items[i], &(fln_error){0});
        has_lost |= bone != FLN_NONE && before[bone] != FLN_NONE && after[bone] == FLN_NONE;
    }
    return has_lost;
}

static fln_recipe *remove_stopped_links(const fln_recipe *source, fln_recipe *edited,
                                        const fln_rig *rig, fln_error *error)
{
    SCRATCH_ARENA(scratch, edited->base.context);
    int32_t *before = ARENA_NEW(&scratch, int32_t, rig->bone_count);
    int32_t *after = ARENA_NEW(&scratch, int32_t, rig->bone_count);
    uint32_t *stopped = ARENA_NEW(&scratch, uint32_t, edited->settings.links.count);
    if (scratch.failed) {
        fail_memory(error);
        return NULL;
    }
    if (!edit_bone_chains(source, rig, before, error) ||
        !edit_bone_chains(edited, rig, after, error)) {
        return NULL;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < edited->settings.links.count; i++) {
        if (has_lost_a_bone(&edited->settings.links.items[i], rig, before, after)) {
            stopped[count++] = i;
        }
    }
    if (count == 0) {
        object_retain(edited);
        return edited;
    }
    return edit_remove(edited, NULL, "links", stopped, count, error);
}

fln_recipe *references_mend_bone_links(const fln_recipe *source, fln_recipe *edited,
                                       const fln_rig *rig, fln_error *error)
{
    if (!edited || !rig || edited->settings.links.count == 0) {
        return edited;
    }
    fln_recipe *mended = remove_stopped_links(source, edited, rig, error);
    object_release(edited);
    return mended;
}
