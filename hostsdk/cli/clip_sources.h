/* The clips that a command works on: the character's own, or those of other files, retargeted. */
#pragma once

#include "cli/cli.h"

/* Rows for the options of a command that takes clips. It adds its own --clip. */
/* clang-format off */
#define CLIP_SOURCE_OPTIONS                                                                        \
    {"--clips-from", "FILE", "use the clips of this file or folder",         \
     .repeats = true},                                                                             \
    {"--retarget", "HOW", "fit those clips by name, as a humanoid, or auto (default)"},                 \
    {"--root-motion", "HOW", "travel: keep on the root (default), hips or strip"},                 \
    {"--bone-map", "FILE", "say which bone is which; `inspect --map` prints one"}
/* clang-format on */

/* Start one zeroed, and free it even after a failure. */
typedef struct clip_list {
    uint32_t count;
    const fln_clip **clips; /* of the character's rig */
    uint32_t made_count;
    fln_clip **made; /* the fitted clips, which the list owns */
} clip_list;

/* The clips of each --clips-from, or else the character's own; empty takes are left out if others
 * have keys. With --clip, only those so named and in that order, from either place. The list may be
 * empty. It lives no longer than `character`. */
bool clip_list_gather(session *run, const fln_asset *character, clip_list *list);
/* Fits the clip of `path` that `name` means to the character, and adds it; or adds nothing. */
bool clip_list_add_named(session *run, const fln_asset *character, const char *path,
                         const char *name, clip_list *list);
void clip_list_append(clip_list *list, const fln_clip *clip);
/* Takes the reference to `clip`. */
void clip_list_own(clip_list *list, fln_clip *clip);
void clip_list_free(const session *run, clip_list *list);

const char *clip_name(const session *run, const fln_clip *clip);
/* The first clip that `name` matches, as it would in a recipe; or NULL. */
const fln_clip *clips_find(const session *run, const fln_clip *const *clips, uint32_t count,
                           const char *name);
