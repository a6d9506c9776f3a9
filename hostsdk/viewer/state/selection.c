#include "viewer/state/selection.h"

#include <string.h>

void selection_init(selection *chosen)
{
    *chosen = (selection){
        .items = g_array_new(false, false, sizeof(guint)), .bone = -1, .earlier_bone = -1};
}

void selection_clear(selection *chosen)
{
    g_array_unref(chosen->items);
}

void selection_set(selection *chosen, const char *section, int item)
{
    g_strlcpy(chosen->section, section, sizeof chosen->section);
    g_array_set_size(chosen->items, 0);
    chosen->twin = false;
    chosen->revision++;
    if (item >= 0) {
        selection_add(chosen, (guint)item);
    }
}

void selection_add(selection *chosen, guint item)
{
    if (!selection_has(chosen, chosen->section, (int)item)) {
        g_array_append_val(chosen->items, item);
        chosen->revision++;
    }
}

void selection_set_bone(selection *chosen, int32_t bone)
{
    chosen->revision += chosen->bone != bone;
    chosen->earlier_bone = chosen->bone != bone ? chosen->bone : chosen->earlier_bone;
    chosen->bone = bone;
}

bool selection_has(const selection *chosen, const char *section, int item)
{
    bool listed = item < 0;
    for (guint i = 0; i < chosen->items->len; i++) {
        listed |= g_array_index(chosen->items, guint, i) == (guint)item;
    }
    return listed && strcmp(chosen->section, section) == 0;
}

int selection_first(const selection *chosen, const char *section)
{
    const bool found = chosen->items->len > 0 && strcmp(chosen->section, section) == 0;
    return found ? (int)g_array_index(chosen->items, guint, 0) : -1;
}

void selection_prune(selection *chosen, const json_t *recipe)
{
    const size_t count = json_array_size(json_object_get(recipe, chosen->section));
    for (guint i = chosen->items->len; i-- > 0;) {
        if (g_array_index(chosen->items, guint, i) >= count) {
            g_array_remove_index(chosen->items, i);
            chosen->revision++;
            if (chosen->items->len == 0) {
                selection_set(chosen, "", -1);
            }
        }
    }
}

char *selection_pointer(const selection *chosen, guint nth, const char *key)
{
    if (nth >= chosen->items->len) {
        return g_strdup_printf("/%s%s", chosen->section, key);
    }
    return g_strdup_printf("/%s/%u%s", chosen->section, g_array_index(chosen->items, guint, nth),
                           key);
}

json_t *selection_edits(const selection *chosen, const json_t *settings)
{
    json_t *edits = json_object();
    for (guint nth = 0; nth < MAX(chosen->items->len, 1); nth++) {
        const char *key = NULL;
        json_t *value = NULL;
        json_object_foreach ((json_t *)settings, key, value) {
            g_autofree char *item = selection_pointer(chosen, nth, "");
            g_autofree char *pointer = g_strconcat(item, "/", key, NULL);
            json_object_set(edits, pointer, value);
        }
    }
    return edits;
}
