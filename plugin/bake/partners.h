/* Partners are baked after the character, each among the others' bodies, and are written to files
 * of their own. A body does not depend on its garments, so the order makes no difference. */
#pragma once

#include "bake/baked.h"

uint32_t partner_count(const fln_baked *baked);
const scenery_prop *partner_body(const fln_baked *baked, uint32_t partner);

/* The result's quality, with a list of its partners'. NULL if memory runs out. */
const quality *partners_link_quality(const fln_baked *baked, arena *memory);

/* "out/duet.glb" gives "out/duet.NAME.glb". A partner that cannot be written in that format gets
 * ".glb". NULL if memory runs out. */
const char *partner_path(const fln_baked *baked, uint32_t partner, const char *path, arena *memory);

/* `path` is the character's. */
bool partners_write(const fln_baked *const *baked, uint32_t count, const char *path,
                    const fln_progress *progress, fln_error *error);
