#include "viewer/state/listing.h"

#include "viewer/state/form.h"

#include <string.h>

static void clear_row(void *data)
{
    listed_row *row = data;
    g_free(row->id);
    g_free(row->text);
    g_free(row->detail);
}

static GArray *new_rows(void)
{
    GArray *rows = g_array_new(false, false, sizeof(listed_row));
    g_array_set_clear_func(rows, clear_row);
    return rows;
}

static fold fold_of(GHashTable *toggled, const char *id, bool starts_open)
{
    return g_hash_table_contains(toggled, id) != starts_open ? FOLD_OPEN : FOLD_CLOSED;
}

static char *item_detail(const json_t *item)
{
    const char *shape = member_text(item, "shape");
    if (shape) {
        return g_strconcat(shape, json_is_true(value_at(item, "/mirror")) ? " ×2" : "", NULL);
    }
    if (json_is_true(value_at(item, "/ring"))) {
        return g_strdup("ring");
    }
    return g_strdup(member_text(item, member_text(item, "name") ? "type" : "preset"));
}

static void list_item(const editor *state, const char *section, int index, int depth, GArray *rows)
{
    const json_t *item =
        json_array_get(json_object_get(state->document.given, section), (size_t)index);
    const listed_row row = {
        .id = g_strdup_printf("%s/%d", section, index),
        .text = form_item_name(item),
        .detail = item_detail(item),
        .depth = depth,
        .badge = strcmp(section, "chains") == 0      ? BADGE_CHAIN
                 : strcmp(section, "colliders") == 0 ? BADGE_COLLIDER
                                                     : BADGE_OTHER,
        .selected = selection_has(&state->selection, section, index),
        .section = section,
        .index = index,
    };
    g_array_append_val(rows, row);
}

/* Lists of the chains' places, by family, in the recipe's order. */
static json_t *chain_families(const editor *state)
{
    json_t *families = json_object();
    size_t index = 0;
    json_t *chain = NULL;
    json_array_foreach (value_at(state->document.given, "/chains"), index, chain) {
        g_autofree char *name = bone_family(member_text(chain, "root"));
        if (!json_object_get(families, name)) {
            json_object_set_new(families, name, json_array());
        }
        json_array_append_new(json_object_get(families, name), json_integer((json_int_t)index));
    }
    return families;
}

static int member_at(const json_t *members, size_t place)
{
    return (int)json_integer_value(json_array_get(members, place));
}

static void list_family(const editor *state, const char *section, const char *name,
                        const json_t *members, GHashTable *toggled, GArray *rows)
{
    const size_t count = json_array_size(members);
    size_t selected = 0;
    for (size_t i = 0; i < count; i++) {
        selected += selection_has(&state->selection, section, member_at(members, i));
    }
    listed_row row = {g_strconcat("family/", name, NULL),
                      g_strdup(name),
                      g_strdup_printf("%zu chains", count),
                      .depth = 1,
                      .badge = BADGE_CHAIN,
                      .section = section,
                      .index = -1};
    const bool partly = selected > 0 && selected < count;
    row.fold = partly ? FOLD_OPEN : fold_of(toggled, row.id, false);
    row.selected = selected == count && row.fold == FOLD_CLOSED;
    g_array_append_val(rows, row);
    for (size_t i = 0; row.fold == FOLD_OPEN && i < count; i++) {
        list_item(state, section, member_at(members, i), 2, rows);
    }
}

static void list_chains(const editor *state, const char *section, GHashTable *toggled, GArray *rows)
{
    json_auto_t *families = chain_families(state);
    const char *name = NULL;
    json_t *members = NULL;
    json_object_foreach (families, name, members) {
        if (json_array_size(members) == 1) {
            list_item(state, section, member_at(members, 0), 1, rows);
        } else {
            list_family(state, section, name, members, toggled, rows);
        }
    }
}

static void list_section(const editor *state, const char *section, bool is_list,
                         GHashTable *toggled, GArray *rows)
{
    const size_t count = json_array_size(json_object_get(state->document.given, section));
    const listed_row heading = {
        .id = g_strdup(section),
        .text = strcmp(section, "clips") == 0 ? g_strdup("Clip overrides") : form_label(section),
        .detail = is_list ? g_strdup_printf("%zu", count) : NULL,
        .fold = count > 0 ? fold_of(toggled, section, true) : FOLD_NONE,
        .badge = BADGE_HEADING,
        .selected =
            selection_has(&state->selection, section, -1) && state->selection.items->len == 0,
        .section = section,
        .index = -1,
    };
    g_array_append_val(rows, heading);
    if (heading.fold == FOLD_OPEN && strcmp(section, "chains") == 0) {
        list_chains(state, section, toggled, rows);
    } else if (heading.fold == FOLD_OPEN) {
        for (int index = 0; index < (int)count; index++) {
            list_item(state, section, index, 1, rows);
        }
    }
}

GArray *listing_outline(const editor *state, const json_t *schema, GHashTable *toggled)
{
    GArray *rows = new_rows();
    const char *section = NULL;
    json_t *row = NULL;
    json_object_foreach (json_object_get(schema, "properties"), section, row) {
        if (member_is(row, "x-kind", "object")) {
            list_section(state, section, form_is_list(row), toggled, rows);
        }
    }
    return rows;
}

void listing_select_outline(editor *state, const GArray *rows, const listed_row *leading)
{
    json_auto_t *families = chain_families(state);
    selection_set(&state->selection, leading->section, -1);
    selection_set_bone(&state->selection, FLN_NONE);
    for (guint i = 0; i < rows->len; i++) {
        const listed_row *row = &g_array_index(rows, listed_row, i);
        if (!row->selected || row->section != leading->section || row->badge == BADGE_HEADING) {
            continue;
        }
        const json_t *members = row->index < 0 ? json_object_get(families, row->text) : NULL;
        for (size_t member = 0; member < json_array_size(members); member++) {
            selection_add(&state->selection, (guint)member_at(members, member));
        }
        if (row->index >= 0) {
            selection_add(&state->selection, (guint)row->index);
        }
    }
}

static listed_row bone_row(const editor *state, int32_t bone)
{
    const bone_role role = state->roles[bone];
    const bool excluded = role.excluded_from != FLN_NONE && !role.is_root;
    const char *detail = role.is_root ? "root" : excluded ? "excluded" : "";
    return (listed_row){
        .id = g_strdup_printf("%d", bone),
        .text = g_strdup(state->character->bones.names[bone]),
        .detail = g_strconcat(detail, *detail && role.collider_count ? ", " : "",
                              role.collider_count ? "collider" : "", NULL),
        .badge = role.is_root              ? BADGE_CHAIN
                 : excluded                ? BADGE_EXCLUDED
                 : role.chain != FLN_NONE  ? BADGE_SWINGS
                 : role.collider_count > 0 ? BADGE_COLLIDER
                                           : BADGE_OTHER,
        .selected = state->selection.bone == bone,
        .index = bone,
    };
}

/* Depth first without recursion, since a rope may be thousands of bones deep. */
static void list_tree(const editor *state, GHashTable *toggled, GArray *rows)
{
    const character *model = state->character;
    const int32_t count = (int32_t)model->bones.bone_count;
    /* Indices are one up, so that zero is both "none" and the parent of the top bones. */
    g_autofree int32_t *first_child = g_new0(int32_t, count + 1);
    g_autofree int32_t *next_sibling = g_new0(int32_t, count + 1);
    for (int32_t place = count; place > 0; place--) {
        const int32_t parent = model->bones.parents[place - 1] + 1;
        next_sibling[place] = first_child[parent];
        first_child[parent] = place;
    }
    int depth = 0;
    for (int32_t place = first_child[0]; place > 0;) {
        listed_row row = bone_row(state, place - 1);
        row.depth = depth;
        row.fold = first_child[place] ? fold_of(toggled, row.id, true) : FOLD_NONE;
        row.selected |=
            row.fold == FOLD_CLOSED && character_is_below(model, state->selection.bone, place - 1);
        g_array_append_val(rows, row);
        if (row.fold == FOLD_OPEN) {
            place = first_child[place];
            depth++;
            continue;
        }
        for (; place > 0 && !next_sibling[place]; depth--) {
            place = model->bones.parents[place - 1] + 1;
        }
        place = next_sibling[place];
    }
}

GArray *listing_bones(const editor *state, const char *search, GHashTable *toggled)
{
    GArray *rows = new_rows();
    g_autofree char *wanted = g_strstrip(search_key(search));
    if (!*wanted) {
        list_tree(state, toggled, rows);
    }
    for (int32_t bone = 0; *wanted && bone < (int32_t)state->character->bones.bone_count; bone++) {
        if (strstr(state->character->search_keys[bone], wanted)) {
            const listed_row row = bone_row(state, bone);
            g_array_append_val(rows, row);
        }
    }
    return rows;
}

GArray *listing_clips(const editor *state, const char *search)
{
    static const badge badges[] = {BADGE_OTHER, BADGE_PASSED, BADGE_FAILED};
    GArray *rows = new_rows();
    g_autofree char *wanted = g_strstrip(search_key(search));
    const int32_t count = (int32_t)state->character->clips.count;
    for (int32_t place = 0; place <= count; place++) {
        const int32_t clip = place < count ? place : FLN_NONE;
        const fln_clip_desc desc = character_describe_clip(state->character, clip);
        const char *name = clip == FLN_NONE ? "Rest pose" : desc.name;
        g_autofree char *key = search_key(name);
        if (strstr(key, wanted)) {
            const listed_row row = {
                .id = g_strdup_printf("%d", clip),
                .text = g_strdup(name),
                .detail = clip == FLN_NONE ? NULL : g_strdup_printf("%.2f s", desc.duration),
                .badge = clip == FLN_NONE ? BADGE_OTHER : badges[state->verdicts[clip]],
                .selected = state->player.clip == clip,
                .index = clip,
            };
            g_array_append_val(rows, row);
        }
    }
    return rows;
}
