/* Sorts a dissolving character's triangles into bands that come and go together. */
#pragma once

#include "formats/caches/cache.h"

enum { MOST_STAGES = 48, MOST_BANDS = 64 };

/* Bit n is set if something shows in stage n. */
typedef uint64_t stage_set;

typedef struct skin_bands {
    uint32_t stage_count;
    uint32_t stage_frames[MOST_STAGES]; /* each lasts until the next; the first is 0 */
    uint32_t count;
    stage_set shown[MOST_BANDS];
    stage_set all_shown;      /* the stages in which nothing is gone */
    uint8_t **triangle_bands; /* for each mesh */
} skin_bands;

/* A triangle goes when the edge passes its middle. False if memory runs out. */
bool skin_bands_find(skin_bands *bands, arena *memory, const cache_job *job);
