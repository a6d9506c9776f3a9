/* Props and partners are the meshes that a recipe's "props" and "partners" name. Solvers, bakes and
 * previews load those files themselves. This table is for a host that has the meshes in memory,
 * that moves them live, or that wants a partner's result. */
#ifndef FLOUNCE_PROPS_H
#define FLOUNCE_PROPS_H

#include "bake.h"
#include "solver.h"

#define FLN_PROPS_ID "flounce.props/1"

typedef struct fln_prop fln_prop;

/* Each pointer may be NULL, which leaves that as it is. */
typedef struct fln_prop_state {
    uint32_t size;
    uint32_t flags;             /* none yet */
    const fln_transform *place; /* in the world, in place of the recipe's and of its "bone" */
    /* These two stop its clip. The pose is bone-local, for the prop's own rig; it moves skeletons,
     * and whatever else the prop's clips move. */
    const fln_transform *pose;
    /* For each of its meshes that has joints or morph targets: 3 floats a vertex, as a host has
     * deformed them in the prop's component space. NULL for any other mesh. */
    const float *const *positions;
} fln_prop_state;

/* It lives as long as the bake. */
typedef struct fln_partner {
    uint32_t size;
    uint32_t flags; /* none yet */
    const char *name;
    const fln_asset *asset;
    /* In its own space, without the recipe's placement. NULL if it plays no clip. */
    const fln_baked *baked;
} fln_partner;

typedef struct fln_props_api {
    /* Until `prop` is released, a "file" of exactly this name means `asset` in any recipe of its
     * context. Of two with one name, the later counts. What was made with it keeps its meshes. */
    fln_status (*provide)(const fln_asset *asset, const char *name, fln_prop **prop,
                          fln_error *error);
    void (*release)(fln_prop *prop);

    /* What a solver has loaded for a prop. It lives until `apply_recipe`, `accompany` or the
     * solver's release. `prop` counts through the recipe's props and then its partners. */
    fln_status (*asset)(fln_solver *solver, uint32_t prop, const fln_asset **asset,
                        fln_error *error);
    /* Sets a prop for the solver's next steps, until `apply_recipe` or `accompany`. Allocates
     * nothing. */
    fln_status (*move)(fln_solver *solver, uint32_t prop, const fln_prop_state *state,
                       fln_error *error);
    /* Has the props and partners choose their clips as in a bake of `clip`, until `apply_recipe`.
     * `asset` is the character's, which a partner needs to follow the clip; it may be NULL. */
    fln_status (*accompany)(fln_solver *solver, const fln_clip *clip, const fln_asset *asset,
                            fln_error *error);

    /* A bake has a result for each of its recipe's partners, which `bake->write` writes too. */
    uint32_t (*partner_count)(const fln_baked *baked);
    fln_status (*partner)(const fln_baked *baked, uint32_t index, fln_partner *partner,
                          fln_error *error);
    /* The file that it gets when the character's is `path`; empty if it gets none. */
    fln_status (*partner_path)(const fln_baked *baked, uint32_t index, const char *path,
                               fln_blob **own_path, fln_error *error);
} fln_props_api;

#endif
