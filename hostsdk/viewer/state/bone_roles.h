/* The role that a recipe gives each bone. */
#pragma once

#include "viewer/state/document.h"

typedef struct bone_role {
    int32_t chain; /* the chain that it is in, or FLN_NONE */
    bool is_root;
    int32_t excluded_from; /* the chain whose `exclude` names it, or FLN_NONE */
    uint32_t collider_count;
} bone_role;

/* One for each bone, to be freed. */
bone_role *bone_roles_find(const document *file);

/* A name with its numbers and side marks left out, to be freed: chains that share it are tuned
 * together. "Skirt_03_0" gives "Skirt", and "Hair_L_0" gives "Hair". */
char *bone_family(const char *name);
