#include "edit/references.h"

#include "base/files.h"
#include "base/text.h"
#include "edit/changes.h"
#include "edit/name_lists.h"
#include "model/mirror.h"
#include "recipe/variants.h"

#include <stdlib.h>
#include <string.h>

/* A chain's root or name, or an entry of a link's `chains` or a chain's `meets`. */
typedef struct bone_name {
    const char *text;
    const char *plain; /* without the path or index that the text may have */
    int32_t bone;      /* FLN_NONE if it is not known */
    bool is_entry;     /* it is a chain entry's `name` */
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
    if (!root->text || root->is_entry) {
        return root->text && strcmp(entry->text, root->text) == 0;
    }
    if (root->bone == FLN_NONE && text_is_pattern(root->text) &&
        text_matches(root->text, entry->plain)) {
        return true;
    }
    if (entry->bone != FLN_NONE) {
        return entry->bone == root->bone;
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

/* A name, or a pattern that is matched by a pattern, may stand for many chains. */
static size_t fewest_chains(const bone_name *entry, const bone_name *root)
{
    return root->is_entry || (text_is_pattern(entry->text) && text_is_pattern(root->text)) ? 2 : 1;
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
        count += matches ? fewest_chains(&entry, &work->chains[i].now) : 0;
        lost_one |= !matches && stands_for(&entry, &work->chains[i].old);
    }
    if (!lost_one) {
        transaction_check(edit, (count > 0 || !was_known) && json_array_append(mended, text));
        /* An entry that matched no chain before is kept, as it may match an override's chains. */
        return was_known || count > 0 ? count : 2;
    }
    count = 0;
    for (const root_change *chain = work->chains; chain < work->chains + work->count; chain++) {
        if (stands_for(&entry, &chain->old)) {
            transaction_check(edit, json_array_append_new(mended, json_string(chain->now.text)));
            count += fewest_chains(&chain->now, &chain->now);
        }
    }
    return count;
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

enum { NAME_PLACE, ROOT_PLACE, FIRST_MORE_PLACE };

/* An entry's name, root and further roots, and then the twins of those. */
static size_t place_count(const json_t *entry)
{
    return 2 * (FIRST_MORE_PLACE + json_array_size(json_object_get(entry, VARIANTS_KEY)));
}

/* Its text is NULL if there is nothing at that place. */
static bone_name name_at(const fln_rig *rig, const json_t *entry, size_t place)
{
    const bool is_twin = place % 2;
    const char *name = json_string_value(json_object_get(entry, "name"));
    if (place / 2 == NAME_PLACE) {
        return (bone_name){is_twin ? NULL : name, name, FLN_NONE, true};
    }
    const json_t *holder =
        place / 2 == ROOT_PLACE
            ? entry
            : json_array_get(json_object_get(entry, VARIANTS_KEY), place / 2 - FIRST_MORE_PLACE);
    const char *text =
        json_string_value(json_is_object(holder) ? json_object_get(holder, "root") : holder);
    const bone_name root = text ? resolve(rig, text) : (bone_name){.bone = FLN_NONE};
    if (!is_twin) {
        return root;
    }
    const json_t *mirror =
        json_object_get(json_object_get(holder, "mirror") ? holder : entry, "mirror");
    const int32_t twin =
        json_is_true(mirror) && root.bone != FLN_NONE ? mirror_bone(rig, root.bone) : FLN_NONE;
    return twin == FLN_NONE ? (bone_name){0}
                            : (bone_name){rig->names[twin], rig->names[twin], twin};
}

static size_t count_places(const json_t *entries)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        count += place_count(json_array_get(entries, i));
    }
    return count;
}

/* A root that the old entry had too is unchanged. Otherwise a new `name` or `root` is a renaming.
 */
static bone_name earlier_name(const fln_rig *rig, const json_t *old, const bone_name *now,
                              size_t place)
{
    const bone_name there = name_at(rig, old, place);
    if (now->is_entry || (there.text && strcmp(there.text, now->text) == 0)) {
        return there;
    }
    for (size_t other = 2 * (size_t)ROOT_PLACE; other < place_count(old); other++) {
        const bone_name same = name_at(rig, old, other);
        if (same.text && strcmp(same.text, now->text) == 0) {
            return same;
        }
    }
    return place / 2 == ROOT_PLACE ? there : (bone_name){0};
}

/* An entry may name a root twice: as its `root`, and again with settings of its own. */
static bool repeats_root(const json_t *entry, const bone_name *name, size_t place)
{
    const char *root = json_string_value(json_object_get(entry, "root"));
    return place / 2 >= FIRST_MORE_PLACE && root && strcmp(root, name->text) == 0;
}

bool references_mend_links(transaction *edit, const fln_rig *rig)
{
    const json_t *chains = json_object_get(edit->json, "chains");
    const json_t *old_chains = json_object_get(edit->source->json, "chains");
    mending work = {.rig = rig};
    work.old_roots = ARENA_NEW(&edit->memory, bone_name, count_places(old_chains));
    work.chains = ARENA_NEW(&edit->memory, root_change, count_places(chains));
    if (!transaction_check(edit, 0)) {
        return false;
    }
    size_t index = 0;
    const json_t *entry = NULL;
    json_array_foreach (old_chains, index, entry) {
        for (size_t place = 0; place < place_count(entry); place++) {
            const bone_name old = name_at(rig, entry, place);
            if (old.text && !repeats_root(entry, &old, place)) {
                work.old_roots[work.old_count++] = old;
            }
        }
    }
    size_t unchanged = 0;
    json_array_foreach (chains, index, entry) {
        const json_t *old_entry =
            json_array_get(old_chains, transaction_origin(edit, "/chains", index));
        for (size_t place = 0; place < place_count(entry); place++) {
            const bone_name now = name_at(rig, entry, place);
            if (now.text && !repeats_root(entry, &now, place)) {
                const bone_name old = earlier_name(rig, old_entry, &now, place);
                work.chains[work.count++] = (root_change){old, now};
                unchanged += old.text && strcmp(old.text, now.text) == 0;
            }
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
