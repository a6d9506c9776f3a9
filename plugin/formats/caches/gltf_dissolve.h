/* Dissolves a character by the means of core glTF, which can key neither alpha nor visibility.
 *
 * Only a zero scale hides a skinned mesh, and only above all of its joints. So each band of the
 * skin gets a copy of the nodes that move it, under a root of its own, which has no size at rest.
 * The bands stand in for the character while any of it is gone. */
#pragma once

#include "formats/caches/cache.h"

/* The builder holds the job's character. Frame 0 is at `start` in `*animation`, which is added if
 * it is FLN_NONE and something dissolves. */
void gltf_dissolve_character(gltf_builder *builder, const cache_job *job, int32_t *animation,
                             double start);
