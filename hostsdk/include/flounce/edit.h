/* Editing a recipe as an editor does, and saving it with its comments.
 *
 * Each edit makes a copy in which all that refers to the edited parts still means the same:
 * per-clip overrides, links, and the lists of colliders that chains and effects meet or ignore.
 * Comments and notes stay with what they describe. Those of a removed setting go to the object that
 * held it, and those of a removed item go with the item.
 *
 * `list` is a list at the top of the recipe, such as "chains". `settings` is a JSON object, or NULL
 * for none. Where `rig` may be NULL, it serves to match bones that are written as paths. */
#ifndef FLOUNCE_EDIT_H
#define FLOUNCE_EDIT_H

#include "core.h"

#define FLN_EDIT_ID "flounce.edit/1"

enum { FLN_SAVE_BACK_UP = 1 }; /* copies the old file even if no comment would be lost */

typedef struct fln_edit_api {
    /* Sets values by JSON pointer, in order, from an object such as {"/chains/0/damping": 0.2,
     * "/effects/-": {"type": "confetti"}}. A null removes. Setting an item's `name` or a chain's
     * `root` renames it. `rig` may be NULL. */
    fln_status (*change)(const fln_recipe *recipe, const fln_rig *rig, const char *changes,
                         fln_recipe **edited, fln_error *error);

    /* Removes the items, and the links that are left with one chain. `rig` may be NULL. */
    fln_status (*remove)(const fln_recipe *recipe, const fln_rig *rig, const char *list,
                         const uint32_t *items, uint32_t count, fln_recipe **edited,
                         fln_error *error);

    /* Puts a copy right after the item, with the same name and overrides. Not for chains. */
    fln_status (*duplicate)(const fln_recipe *recipe, const char *list, uint32_t item,
                            fln_recipe **edited, fln_error *error);

    /* Appends a chain. It is cut out of a chain that holds it, and leaves out those below it. */
    fln_status (*add_chain)(const fln_recipe *recipe, const fln_rig *rig, int32_t bone,
                            const char *settings, fln_recipe **edited, fln_error *error);

    /* Cuts the bone and all below it out of its chain, or puts them back. */
    fln_status (*toggle_exclusion)(const fln_recipe *recipe, const fln_rig *rig, int32_t bone,
                                   fln_recipe **edited, fln_error *error);

    /* Appends a link that ties the chains, each to the next. */
    fln_status (*link_chains)(const fln_recipe *recipe, const uint32_t *chains, uint32_t count,
                              fln_recipe **edited, fln_error *error);

    /* Appends a collider with a name of its own, which chains with a list of colliders meet too.
     * What `settings` leaves out is fitted to the bone. With FLN_NONE, `rig` may be NULL. */
    fln_status (*add_collider)(const fln_recipe *recipe, const fln_rig *rig, int32_t bone,
                               const char *settings, fln_recipe **edited, fln_error *error);

    /* Gives the collider a twin on the bone of the other side, or with 0 takes the twin away. */
    fln_status (*mirror_collider)(const fln_recipe *recipe, const fln_rig *rig, uint32_t collider,
                                  uint32_t mirrored, fln_recipe **edited, fln_error *error);

    /* Replaces the chains, colliders and links with those of `setup`. A chain with the root of an
     * old one, or a collider with its name, takes over its overrides, notes and comments. `rig` may
     * be NULL. */
    fln_status (*take_setup)(const fln_recipe *recipe, const fln_rig *rig, const fln_recipe *setup,
                             fln_recipe **edited, fln_error *error);

    /* Writes, for each bone of the rig, the index of the chain entry that swings it or FLN_NONE.
     * Names that the rig lacks are passed over. */
    fln_status (*bone_chains)(const fln_recipe *recipe, const fln_rig *rig, int32_t *chains,
                              fln_error *error);

    /* The recipe as `to_json` writes it, and its comments, which `parse` reads back. */
    fln_status (*to_text)(const fln_recipe *recipe, fln_blob **text, fln_error *error);

    /* Writes that text. If the file has a comment that the text lacks, or is not JSON, it is first
     * copied to the first free name of PATH.bak, PATH.2.bak and so on. `backup` may be NULL, or
     * gets that name, which is empty if there was no need. */
    fln_status (*save)(const fln_recipe *recipe, const char *path, uint32_t flags,
                       fln_blob **backup, fln_error *error);
} fln_edit_api;

#endif
