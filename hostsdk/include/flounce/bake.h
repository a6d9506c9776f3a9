/* Baking plays a clip through the solver and keeps the result as keys. The recipe's "bake" object
 * holds the settings: frame rate, loops, warm-up, cuts and key reduction. */
#ifndef FLOUNCE_BAKE_H
#define FLOUNCE_BAKE_H

#include "core.h"

#define FLN_BAKE_ID "flounce.bake/1"

typedef struct fln_baked fln_baked;

enum {
    FLN_BAKE_REPORT = 1, /* also measure the quality of the keys */
    /* A bone that was baked before is simulated from its original keys. If its file has lost them,
     * the bake is refused; with this, the bone keeps its baked keys, as a preview wants. */
    FLN_BAKE_KEEP_LOST = 2,
    /* The recipe also serves clips that are baked elsewhere: an override that matches none of
     * these gets no warning. */
    FLN_BAKE_SHARED_RECIPE = 4,
    FLN_BAKE_DRAFT = 8 /* skip the mesh clean-up, whatever the recipe says */
};

typedef struct fln_bake_desc {
    uint32_t size;
    uint32_t flags; /* FLN_BAKE_ bits */
    /* The character, whose meshes the clean-up keeps clear and the report measures. It is also
     * where to look for a clip that the recipe starts another from, if that is not among those
     * being baked. May be NULL. */
    const fln_asset *asset;
} fln_bake_desc;

typedef struct fln_bake_api {
    /* Bakes `count` clips of one rig on the context's threads, and fills `baked` with as many
     * results. The recipe's per-clip overrides are applied. `desc` may be NULL. */
    fln_status (*bake)(const fln_clip *const *clips, uint32_t count, const fln_recipe *recipe,
                       const fln_bake_desc *desc, const fln_progress *progress, fln_baked **baked,
                       fln_error *error);
    void (*release)(fln_baked *baked);

    /* The whole result, and the simulated tracks alone. They live as long as `baked`. */
    const fln_clip *(*clip)(const fln_baked *baked);
    const fln_clip *(*simulated)(const fln_baked *baked);

    /* The quality report of results baked with FLN_BAKE_REPORT, as JSON, worst clip first.
     * docs/baking.md describes it. `count` is at least 1. */
    fln_status (*report)(const fln_baked *const *baked, uint32_t count, fln_blob **json,
                         fln_error *error);

    /* Fails, with the way out, if `write` would refuse the format of `path` for bakes of these
     * clips. Call it first, to spare the work of baking. */
    fln_status (*check_output)(const fln_asset *asset, const fln_clip *const *clips, uint32_t count,
                               const char *path, fln_error *error);

    /* Writes the asset with the results in place of their source clips. The extension of `path`
     * picks the format. glTF, VRM and FBX sources are patched, so all else survives. The first
     * result's recipe says whether meshes and a VRM's springs are kept. */
    fln_status (*write)(const fln_asset *asset, const fln_baked *const *baked, uint32_t count,
                        const char *path, const fln_progress *progress, fln_error *error);
} fln_bake_api;

#endif
