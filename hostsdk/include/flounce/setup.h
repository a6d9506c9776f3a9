/* The work before a bake: a first recipe for a character, and clips made for other skeletons.
 *
 * Each call can also explain itself, in lines of text for people; `explanation` may be NULL. */
#ifndef FLOUNCE_SETUP_H
#define FLOUNCE_SETUP_H

#include "core.h"

#define FLN_SETUP_ID "flounce.setup/1"
#define FLN_BONE_MAP_ID "flounce.bone_map/1"

enum { FLN_SETUP_IGNORE_SPRINGS = 1 }; /* pass over VRM springs and PMX rigid bodies */

typedef struct fln_setup_desc {
    uint32_t size;
    uint32_t flags; /* FLN_SETUP_ bits */
    uint64_t root_count;
    /* Bones that each get a chain, fitted as a found one is. These come last, in this order. */
    const char *const *roots;
    /* NULL, or a recipe that the chains of `roots` are added to; no others are looked for then.
     * They meet its colliders. If it has no colliders and no effects, they get their own. */
    const fln_recipe *base;
} fln_setup_desc;

enum {
    FLN_RETARGET_AUTO = 0,    /* by name if the skeletons agree, else as humanoids */
    FLN_RETARGET_BY_NAME = 1, /* bones of one name take each other's motion */
    FLN_RETARGET_HUMANOID = 2 /* hips, spine, head and limbs do, whatever they are called */
};

enum {
    FLN_ROOT_MOTION_KEEP =
        0, /* travel on the clip's root bone goes to the target's, if it has one */
    FLN_ROOT_MOTION_HIPS = 1, /* all travel goes to the hips, and the root stays at rest */
    FLN_ROOT_MOTION_STRIP = 2 /* the clip plays in place */
};

typedef struct fln_retarget_desc {
    uint32_t size;
    uint32_t method;           /* an FLN_RETARGET_ value */
    const char *name;          /* of the new clip; NULL: that of the old */
    uint32_t root_motion;      /* an FLN_ROOT_MOTION_ value */
    uint32_t bone_map_size;    /* in bytes */
    const char *bone_map;      /* the text of a bone map, as a file holds it; may be NULL */
    const char *bone_map_name; /* for messages; may be NULL */
} fln_retarget_desc;

typedef struct fln_setup_api {
    /* Makes a recipe from a VRM's own springs or a PMX's rigid bodies, or else from the rig's
     * names and shape, and from the meshes and clips if there are any. Where nothing swings, the
     * recipe has no "chains" and the explanation lists likely roots. `desc` may be NULL. */
    fln_status (*make_recipe)(const fln_asset *asset, const fln_setup_desc *desc,
                              const fln_progress *progress, fln_recipe **recipe,
                              fln_blob **explanation, fln_error *error);

    /* Makes a clip for the rig of `target` from clip number `clip` of `source`. The result
     * remembers its file, so that a bake can patch an FBX that holds only a clip. The explanation
     * names the animated bones that found no match. A result in which a limb would come apart is
     * refused with FLN_ERROR_FORMAT. `desc` may be NULL. */
    fln_status (*retarget)(const fln_asset *source, uint32_t clip, const fln_asset *target,
                           const fln_retarget_desc *desc, const fln_progress *progress,
                           fln_clip **result, fln_blob **explanation, fln_error *error);
} fln_setup_api;

typedef struct fln_bone_map_api {
    /* Writes the bone map that `retarget` would use, as JSON for people to edit and give back in
     * `desc`: the parts of `target`, which may be NULL, and those of each skeleton among `sources`.
     * A bone map in `desc` is applied first. `desc` may be NULL, and `source_count` 0. */
    fln_status (*find)(const fln_asset *target, const fln_asset *const *sources,
                       uint32_t source_count, const fln_retarget_desc *desc, fln_blob **json,
                       fln_error *error);
} fln_bone_map_api;

#endif
