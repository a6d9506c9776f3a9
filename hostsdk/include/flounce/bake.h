/* Baking plays a clip through the solver and keeps the result as keys. */
#ifndef FLOUNCE_BAKE_H
#define FLOUNCE_BAKE_H

#include "core.h"

#define FLN_BAKE_ID "flounce.bake/1"

typedef struct fln_baked fln_baked;

enum { FLN_LOOP_AUTO = 0, FLN_LOOP_ON = 1, FLN_LOOP_OFF = 2 };
enum { FLN_BAKE_REPORT = 1 }; /* also measure the quality of the keys */

typedef struct fln_bake_desc {
    uint32_t size;
    uint32_t loop;
    double fps;     /* 0: the clip's own rate, else 30 */
    uint64_t flags; /* FLN_BAKE_ bits */
    /* Where to look for a clip that the recipe starts another from; may be NULL. */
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

    /* The quality report of results baked with FLN_BAKE_REPORT, as JSON, worst clip first. */
    fln_status (*report)(const fln_baked *const *baked, uint32_t count, fln_blob **json,
                         fln_error *error);

    /* Writes the asset with the results in place of their source clips. The extension of `path`
     * picks the format. glTF, VRM and FBX sources are patched, so all else survives. */
    fln_status (*write)(const fln_asset *asset, const fln_baked *const *baked, uint32_t count,
                        const char *path, const fln_progress *progress, fln_error *error);
} fln_bake_api;

#endif
