/* The mesh clean-up: moves the garments' bones in all frames of a clip at once, until the meshes
 * are clear. docs/cleanup.md describes the method. */
#pragma once

#include "bake/keys/keys.h"
#include "bake/motion/clip_run.h"
#include "quality/shared_outfit.h"

/* Changes the rows of `keys`, which has one on each frame of `grid`, and flags the channels that it
 * changed. Rows in which nothing clips, and that are not near one that does, keep their bits. */
bool cleanup_keys(key_table *keys, clip_run *played, const frame_grid *grid, const fln_asset *asset,
                  const shared_outfit *dressed, fln_error *error);
