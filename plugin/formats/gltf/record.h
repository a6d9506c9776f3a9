/* The record of bakes in a glTF file's asset.extras.flounce, which docs/files.md describes. */
#pragma once

#include "formats/gltf/builder.h"

/* glTF rounds times to floats. If a record has "on_grid_until", the keys before that end lay on
 * this many steps a frame, so that a reader can get the exact times back. */
enum { GLTF_GRID_STEPS = 256 };

/* The object at asset.extras.flounce, which is added if it is not there. */
json_t *gltf_own_extras(gltf_builder *builder);
/* The same object, or NULL. */
json_t *gltf_find_own_extras(const json_t *root);

/* For each animation, its record or NULL. Other tools keep extras while they reorder animations,
 * so a record goes by its name before its index. NULL if `memory` fails. */
json_t **gltf_find_records(const json_t *root, arena *memory);

/* A record's "originals", or NULL if the animation no longer has their channels and samplers. */
json_t *gltf_record_originals(const json_t *record, json_t *animation);

/* Adds to a record that a channel of the animation is about to be baked. A copy of its sampler
 * stays in the animation, where tools that renumber accessors keep it right or drop it. `sampler`
 * is NULL for a channel that the bake adds. */
void gltf_record_original(gltf_builder *builder, json_t *record, json_t *animation, size_t channel,
                          json_t *sampler);

/* The names of a record's bones, as the keys of a new object; NULL if memory runs out. */
json_t *gltf_record_bone_set(const json_t *record);
