/* The skin that covers each of the character's colliders, so that a collider goes as its skin
 * dissolves. A collider's bounding box is cut into 3 x 3 x 3 cells, with X changing fastest, and a
 * cell is gone while the skin nearest to it is. */
#pragma once

#include "model/collider.h"
#include "model/dissolve.h"

enum { COVER_CELLS = 27, COVER_ALL_GONE = (1 << COVER_CELLS) - 1 };

typedef struct skin_cover {
    uint32_t field_count;
    const dissolve_field **fields;
    float *values; /* for each collider, each field and each cell; 1 where nothing dissolves */
} skin_cover;

/* Fills in `values` from the fields. `asset` may be NULL if there are none. */
bool skin_cover_measure(skin_cover *cover, arena *memory, const fln_asset *asset,
                        const collider_set *colliders, fln_error *error);

/* A bit for each cell of a collider that is gone at `time`. */
uint32_t skin_cover_gone(const skin_cover *cover, uint32_t collider, double time);
