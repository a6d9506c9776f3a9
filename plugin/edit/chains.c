/* Adding chains and links, and cutting bones out of chains. */
#include "edit/edit.h"

#include "base/json.h"
#include "base/text.h"
#include "edit/bone_roles.h"
#include "edit/changes.h"
#include "edit/references.h"
#include "model/mirror.h"

bool edit_bone_chains(const fln_recipe *recipe, const fln_rig *rig, int32_t *chains,
                      fln_error *error)
{
    SCRATCH_ARENA(scratch, recipe->base.context);
    const bone_role *roles = bone_roles_of(recipe, rig, &scratch);
    for (uint32_t bone = 0; roles && bone < rig->bone_count; bone++) {
        chains[bone] = roles[bone].chain;
    }
    return roles || fail_memory(error);
}

static json_t *bone_to_json(transaction *edit, const fln_rig *rig, int32_t bone)
{
    return json_string(rig_unique_name(rig, bone, &edit->memory));
}

static bool exclude(transaction *edit, const fln_rig *rig, int32_t chain, int32_t bone)
{
    return transaction_set_new(edit, arena_format(&edit->memory, "/chains/%d/exclude/-", chain),
                               bone_to_json(edit, rig, bone));
}

/* Takes the marked bones off a chain's exclusions. */
static bool include(transaction *edit, const fln_rig *rig, int32_t chain, const bool *is_marked)
{
    const chain_settings *entry = &edit->source->settings.chains.items[chain];
    const name_list *names = &entry->exclude;
    uint32_t left = names->count;
    bool done = true;
    for (uint32_t i = names->count; done && i-- > 0;) {
        const int32_t bone = rig_find(rig, names->items[i], &(fln_error){0});
        const int32_t twin = bone != FLN_NONE && entry->mirror ? mirror_bone(rig, bone) : FLN_NONE;
        if ((bone != FLN_NONE && is_marked[bone]) || (twin != FLN_NONE && is_marked[twin])) {
            const char *list = arena_format(&edit->memory, "/chains/%d/exclude", chain);
            done = transaction_set(
                edit, --left && list ? arena_format(&edit->memory, "%s/%u", list, i) : list, NULL);
        }
    }
    return done;
}

/* The new chain takes over the exclusions below its root, and leaves out the chains there. */
static bool cut_out(transaction *edit, const fln_rig *rig, const bone_role *roles, int32_t root)
{
    const int32_t added = (int32_t)edit->source->settings.chains.count;
    const int32_t outer = roles[root].chain;
    bool *is_reached = ARENA_NEW(&edit->memory, bool, rig->bone_count);
    bool *is_cut = ARENA_NEW(&edit->memory, bool, rig->bone_count);
    if (!transaction_check(edit, 0)) {
        return false;
    }
    is_reached[root] = true;
    bool done = true;
    for (int32_t bone = root + 1; done && bone < (int32_t)rig->bone_count; bone++) {
        if (rig->parents[bone] != FLN_NONE && is_reached[rig->parents[bone]]) {
            is_cut[bone] = roles[bone].is_root || roles[bone].excluded_from != FLN_NONE;
            is_reached[bone] = !is_cut[bone];
            done = !is_cut[bone] || exclude(edit, rig, added, bone);
        }
    }
    return done && (outer == FLN_NONE ||
                    (include(edit, rig, outer, is_cut) && exclude(edit, rig, outer, root)));
}

fln_recipe *edit_add_chain(const fln_recipe *recipe, const fln_rig *rig, int32_t bone,
                           json_t *settings, fln_error *error)
{
    transaction edit = transaction_begin(recipe, error);
    const bone_role *roles = bone_roles_of(recipe, rig, &edit.memory);
    json_auto_t *root = bone_to_json(&edit, rig, bone);
    json_auto_t *chain = json_pack("{sO}", "root", root);
    const bool done =
        transaction_check(&edit, json_object_update(chain, settings) ||
                                     json_object_set(chain, "root", root)) &&
        (!roles[bone].is_root ||
         fail(error, FLN_ERROR_ARGUMENT, "\"%s\" is already a chain's root", rig->names[bone])) &&
        transaction_set(&edit, "/chains/-", chain) && cut_out(&edit, rig, roles, bone);
    return transaction_finish(&edit, done);
}

static bool toggle_exclusion(transaction *edit, const fln_rig *rig, int32_t bone)
{
    const bone_role *roles = bone_roles_of(edit->source, rig, &edit->memory);
    bool *is_marked = ARENA_NEW(&edit->memory, bool, rig->bone_count);
    if (!transaction_check(edit, 0)) {
        return false;
    }
    if (roles[bone].is_root) {
        return fail(edit->error, FLN_ERROR_ARGUMENT,
                    "\"%s\" is a chain's root; remove the chain to stop it swinging",
                    rig->names[bone]);
    }
    if (roles[bone].excluded_from != FLN_NONE) {
        is_marked[bone] = true;
        return include(edit, rig, roles[bone].excluded_from, is_marked);
    }
    return roles[bone].chain != FLN_NONE
               ? exclude(edit, rig, roles[bone].chain, bone)
               : fail(edit->error, FLN_ERROR_ARGUMENT,
                      "\"%s\" is in no chain, so it does not swing anyway", rig->names[bone]);
}

fln_recipe *edit_toggle_exclusion(const fln_recipe *recipe, const fln_rig *rig, int32_t bone,
                                  fln_error *error)
{
    transaction edit = transaction_begin(recipe, error);
    fln_recipe *edited = transaction_finish(&edit, toggle_exclusion(&edit, rig, bone));
    return references_mend_bone_links(recipe, edited, rig, error);
}

static bool has_many_roots(const chain_settings *entry)
{
    return entry->more_roots.count > 0 || entry->mirror || text_is_pattern(entry->root);
}

/* A list of roots cannot say "and their twins", so a mirrored entry needs its name. */
static bool append_roots(transaction *edit, const chain_settings *entry, json_t *roots)
{
    if (entry->name && has_many_roots(entry)) {
        return transaction_check(edit, json_array_append_new(roots, json_string(entry->name)));
    }
    if (entry->more_roots.count > 0 || entry->mirror) {
        return recipe_fail(edit->source, &entry->place, NULL, edit->error,
                           "give it a \"name\" first, by which the link can list all its roots");
    }
    return transaction_check(edit, json_array_append_new(roots, json_string(entry->root)));
}

fln_recipe *edit_link_chains(const fln_recipe *recipe, const uint32_t *chains, uint32_t count,
                             fln_error *error)
{
    transaction edit = transaction_begin(recipe, error);
    json_auto_t *roots = json_array();
    bool done = true;
    bool is_enough = count > 1;
    for (uint32_t i = 0; done && i < count; i++) {
        done = edit_check_item(recipe, "chains", chains[i], error) &&
               append_roots(&edit, &recipe->settings.chains.items[chains[i]], roots);
        is_enough |= done && has_many_roots(&recipe->settings.chains.items[chains[i]]);
    }
    done =
        done && (is_enough || fail(error, FLN_ERROR_ARGUMENT, "a link needs two or more chains"));
    return transaction_finish(
        &edit, done && transaction_set_new(&edit, "/links/-", json_pack("{sO}", "chains", roots)));
}
