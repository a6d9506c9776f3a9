#include "edit/references.h"

#include "base/files.h"
#include "base/text.h"
#include "edit/changes.h"
#include "edit/name_lists.h"

#include <stdlib.h>
#include <string.h>

/* A chain's root, or an entry of a link's `chains` or a chain's `meets`. */
typedef struct bone_name {
    const char *text;
    const char *plain; /* without the path or index that the text may have */
    int32_t bone;      /* FLN_NONE if it is not known */
} bone_name;

typedef struct root_change {
    bone_name old; /* its text is NULL for a new chain */
    bone_name now;
} root_change;

typedef struct mending {
    const fln_rig *rig;
    size_t old_count;
    bone_name *old_roots;
    size_t count;
    root_change *chains; /* in the order in which a pattern listed them */
} mending;

static bone_name resolve(const fln_rig *rig, const char *text)
{
    fln_error unseen;
    const int32_t bone = rig ? rig_find(rig, text, &unseen) : FLN_NONE;
    return (bone_name){text, bone == FLN_NONE ? path_name(text) : rig->names[bone], bone};
}

static bool stands_for(const bone_name *entry, const bone_name *root)
{
    if (!root->text || entry->bone != FLN_NONE) {
        return root->text && entry->bone == root->bone;
    }
    return text_matches(entry->text, root->text) || text_matches(entry->text, root->plain);
}

static int compare_old_roots(const void *first, const void *second)
{
    const bone_name *one = &((const root_change *)first)->old;
    const bone_name *other = &((const root_change *)second)->old;
    const int order =
        text_compare_naturally(one->text ? one->plain : "", other->text ? other->plain : "");
    return order != 0 ? order : one->bone - other->bone;
}

/* Appends what the entry becomes, and returns how many chains that stands for. An entry that has
 * lost a chain to a new root is written out as the roots of all its chains. */
static size_t mend_entry(transaction *edit, const mending *work, json_t *text, json_t *mended)
{
    const bone_name entry = resolve(work->rig, json_string_value(text));
    bool was_known = false;
    for (size_t i = 0; i < work->old_count; i++) {
        was_known |= stands_for(&entry, &work->old_roots[i]);
    }
    size_t count = 0;
    bool lost_one = false;
    for (size_t i = 0; i < work->count; i++) {
        const bool matches = stands_for(&entry, &work->chains[i].now);
        count += matches;
        lost_one |= !matches && stands_for(&entry, &work->chains[i].old);
    }
    if (!lost_one) {
        transaction_check(edit, (count > 0 || !was_known) && json_array_append(mended, text));
        /* An entry that matched no chain before is kept, as it may match an override's chains. */
        return was_known || count > 0 ? count : 2;
    }
    const size_t before = json_array_size(mended);
    for (const root_change *chain = work->chains; chain < work->chains + work->count; chain++) {
        if (stands_for(&entry, &chain->old)) {
            transaction_check(edit, json_array_append_new(mended, json_string(chain->now.text)));
        }
    }
    return json_array_size(mended) - before;
}

/* Removes `needy` if the list is left with fewer than `least` chains. */
static bool mend_list(transaction *edit, const name_list_place *place, const json_t *names,
                      const mending *work, size_t least, const char *needy)
{
    json_auto_t *mended = json_array();
    if (!transaction_check(edit, !mended)) {
        return false;
    }
    size_t tied = 0;
    for (size_t i = 0; i < json_array_size(names); i++) {
        if (!json_is_string(json_array_get(names, i))) {
            return true; /* for the recipe's own check to refuse */
        }
        tied += mend_entry(edit, work, json_array_get(names, i), mended);
    }
    if (place->is_single) {
        return name_lists_set_single(edit, place, mended);
    }
    if (tied < least) {
        return transaction_set(edit, needy, NULL);
    }
    return json_equal(mended, names) || transaction_set(edit, place->pointer, mended);
}

static bool mend_link(transaction *edit, const name_list_place *place, const json_t *names,
                      const void *user)
{
    return mend_list(edit, place, names, user, 2, place->item ? place->item : place->pointer);
}

/* An override's empty list says that the chain meets none, so it stays. */
static bool mend_meets(transaction *edit, const name_list_place *place, const json_t *names,
                       const void *user)
{
    return mend_list(edit, place, names, user, place->is_override ? 0 : 1, place->pointer);
}

bool references_mend_links(transaction *edit, const fln_rig *rig)
{
    const json_t *chains = json_object_get(edit->json, "chains");
    mending work = {.rig = rig, .old_count = edit->source->settings.chains.count};
    work.old_roots = ARENA_NEW(&edit->memory, bone_name, work.old_count);
    work.chains = ARENA_NEW(&edit->memory, root_change, json_array_size(chains));
    if (!transaction_check(edit, 0)) {
        return false;
    }
    for (size_t i = 0; i < work.old_count; i++) {
        work.old_roots[i] = resolve(rig, edit->source->settings.chains.items[i].root);
    }
    size_t unchanged = 0;
    for (size_t i = 0; i < json_array_size(chains); i++) {
        const char *root = json_string_value(json_object_get(json_array_get(chains, i), "root"));
        const size_t origin = transaction_origin(edit, "/chains", i);
        const bone_name old = origin < work.old_count ? work.old_roots[origin] : (bone_name){0};
        if (root) {
            work.chains[work.count++] = (root_change){old, resolve(rig, root)};
            unchanged += old.text && strcmp(old.text, root) == 0;
        }
    }
    if (unchanged == work.old_count) {
        return true;
    }
    qsort(work.chains, work.count, sizeof *work.chains, compare_old_roots);
    const json_t *links = json_object_get(edit->json, "links");
    const bool had_links = json_array_size(links) > 0;
    return name_lists_visit(edit, "chains", "meets", mend_meets, &work) &&
           name_lists_visit(edit, "links", "chains", mend_link, &work) &&
           (!had_links || json_array_size(links) > 0 || transaction_set(edit, "/links", NULL));
}
