/* Adding chains and links, and cutting bones out of chains. */
#include "edit/edit.h"

#include "base/json.h"
#include "edit/changes.h"
#include "edit/references.h"

typedef struct bone_role {
    int32_t chain;         /* that swings the bone */
    int32_t excluded_from; /* the chain that lists it in `exclude` */
    bool is_root;
} bone_role;

/* A name that the rig lacks is no error here, so that a broken recipe can be mended. */
static int32_t bone_named(const fln_rig *rig, const char *name)
{
    fln_error unseen;
    return rig_find(rig, name, &unseen);
}

static bone_role *find_roles(const fln_recipe *recipe, const fln_rig *rig, arena *memory)
{
    bone_role *roles = ARENA_NEW(memory, bone_role, rig->bone_count);
    if (!roles) {
        return NULL;
    }
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        roles[bone] = (bone_role){FLN_NONE, FLN_NONE};
    }
    for (int32_t index = 0; index < (int32_t)recipe->settings.chains.count; index++) {
        const chain_settings *chain = &recipe->settings.chains.items[index];
        const int32_t root = bone_named(rig, chain->root);
        if (root != FLN_NONE) {
            roles[root].chain = index;
            roles[root].is_root = true;
        }
        for (uint32_t i = 0; i < chain->exclude.count; i++) {
            const int32_t bone = bone_named(rig, chain->exclude.items[i]);
            if (bone != FLN_NONE) {
                roles[bone].excluded_from = index;
            }
        }
    }
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        const int32_t parent = rig->parents[bone];
        if (parent != FLN_NONE && !roles[bone].is_root && roles[bone].excluded_from == FLN_NONE) {
            roles[bone].chain = roles[parent].chain;
        }
    }
    return roles;
}

bool edit_bone_chains(const fln_recipe *recipe, const fln_rig *rig, int32_t *chains,
                      fln_error *error)
{
    SCRATCH_ARENA(scratch, recipe->base.context);
    const bone_role *roles = find_roles(recipe, rig, &scratch);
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
    const name_list *names = &edit->source->settings.chains.items[chain].exclude;
    uint32_t left = names->count;
    bool done = true;
    for (uint32_t i = names->count; done && i-- > 0;) {
        const int32_t bone = bone_named(rig, names->items[i]);
        if (bone != FLN_NONE && is_marked[bone]) {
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
    const bone_role *roles = find_roles(recipe, rig, &edit.memory);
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
    const bone_role *roles = find_roles(edit->source, rig, &edit->memory);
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

fln_recipe *edit_link_chains(const fln_recipe *recipe, const uint32_t *chains, uint32_t count,
                             fln_error *error)
{
    transaction edit = transaction_begin(recipe, error);
    json_auto_t *roots = json_array();
    bool done = count > 1 || fail(error, FLN_ERROR_ARGUMENT, "a link needs two or more chains");
    for (uint32_t i = 0; done && i < count; i++) {
        done = edit_check_item(recipe, "chains", chains[i], error) &&
               transaction_check(
                   &edit, json_array_append_new(
                              roots, json_string(recipe->settings.chains.items[chains[i]].root)));
    }
    return transaction_finish(
        &edit, done && transaction_set_new(&edit, "/links/-", json_pack("{sO}", "chains", roots)));
}
