#include "edit/references.h"

#include "edit/bone_roles.h"
#include "edit/changes.h"

static bool has_lost_a_bone(const link_settings *link, const fln_rig *rig, const bone_role *before,
                            const bone_role *after)
{
    bool has_lost = false;
    for (uint32_t i = 0; i < link->bones.count; i++) {
        const int32_t bone = rig_find(rig, link->bones.items[i], &(fln_error){0});
        has_lost |=
            bone != FLN_NONE && before[bone].chain != FLN_NONE && after[bone].chain == FLN_NONE;
    }
    return has_lost;
}

static fln_recipe *remove_stopped_links(const fln_recipe *source, fln_recipe *edited,
                                        const fln_rig *rig, fln_error *error)
{
    transaction edit = transaction_begin(edited, error);
    const bone_role *before = bone_roles_of(source, rig, &edit.memory);
    const bone_role *after = bone_roles_of(edited, rig, &edit.memory);
    bool done = transaction_check(&edit, 0);
    uint32_t left = edited->settings.links.count;
    for (uint32_t i = left; done && i-- > 0;) {
        if (has_lost_a_bone(&edited->settings.links.items[i], rig, before, after)) {
            done = transaction_set(&edit, arena_format(&edit.memory, "/links/%u", i), NULL);
            left--;
        }
    }
    return transaction_finish(&edit, done && (left > 0 || transaction_set(&edit, "/links", NULL)));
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
