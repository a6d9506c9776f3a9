/* Edits that touch several places of a recipe, and keep what refers to them right. Each is one
 * step of the history; what it adds comes last in its list. */
#pragma once

#include "viewer/state/document.h"

/* The new chain is cut out of one that holds it, and leaves out those below it. */
bool rigging_add_chain(document *file, int32_t bone, fln_error *error);

/* Cuts the bone out of its chain, or puts it back. */
bool rigging_toggle_exclusion(document *file, int32_t bone, fln_error *error);

/* Fits a collider to the bone, which may be FLN_NONE, and has the chains meet it. */
bool rigging_add_collider(document *file, int32_t bone, const char *shape, fln_error *error);
bool rigging_rename_collider(document *file, guint collider, const char *name, fln_error *error);

/* Ties the chains, a list of guint, in that order. */
bool rigging_link_chains(document *file, const GArray *chains, fln_error *error);

/* Removes the items, a list of guint, from the recipe's list `section`. */
bool rigging_remove(document *file, const char *section, const GArray *items, fln_error *error);
