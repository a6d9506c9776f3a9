/* What the settings panel and the handles work on. */
#pragma once

#include "viewer/state/values.h"

#include <glib.h>

typedef struct selection {
    char section[32];     /* a key of the recipe, such as "chains" or "wind"; "" for nothing */
    GArray *items;        /* of guint, if the section is a list: all are edited together */
    bool twin;            /* a mirrored collider was picked by its other half */
    int32_t bone;         /* or FLN_NONE; it is chosen apart from the rest */
    int32_t earlier_bone; /* the one that was chosen just before it, or FLN_NONE */
    unsigned revision;
} selection;

void selection_init(selection *chosen);
void selection_clear(selection *chosen);

/* With an `item` of -1, a section that is no list, or nothing. */
void selection_set(selection *chosen, const char *section, int item);
void selection_add(selection *chosen, guint item);
void selection_set_bone(selection *chosen, int32_t bone);

bool selection_has(const selection *chosen, const char *section, int item);
/* The first item if the section is that one, and otherwise -1. */
int selection_first(const selection *chosen, const char *section);

/* Drops the items that the recipe no longer has. */
void selection_prune(selection *chosen, const json_t *recipe);

/* The pointer of `key`, such as "/damping" or "", in the selection's nth item. To be freed. */
char *selection_pointer(const selection *chosen, guint nth, const char *key);
/* An object with each of the settings, by its pointer in each selected item. */
json_t *selection_edits(const selection *chosen, const json_t *settings);
