/* A bake of a character with its partners. They are baked after it and in order, each among the
 * bodies of all and the garments of those before it, and are written to files of their own. */
#pragma once

#include "bake/baked.h"

/* On failure, no item of `baked` is set. */
bool bake_clips(const fln_clip *const *clips, uint32_t count, const fln_recipe *recipe,
                const fln_bake_desc *desc, const fln_progress *progress, fln_baked **baked,
                fln_error *error);

/* Every result must have been baked with FLN_BAKE_REPORT. */
fln_blob *bake_report(const fln_baked *const *baked, uint32_t count, fln_error *error);

/* `path` is the character's file. */
bool bake_write(const fln_asset *asset, const fln_baked *const *baked, uint32_t count,
                const char *path, const fln_progress *progress, fln_error *error);

uint32_t partner_count(const fln_baked *baked);
const scenery_prop *partner_body(const fln_baked *baked, uint32_t partner);

/* "out/duet.glb" gives "out/duet.NAME.glb". A partner that cannot be written in that format gets
 * ".glb". NULL if memory runs out. */
const char *partner_path(const fln_baked *baked, uint32_t partner, const char *path, arena *memory);
