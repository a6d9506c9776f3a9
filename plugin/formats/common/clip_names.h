/* The names of the clips in an output. No two are alike, and a name that several clips want goes
 * to the one that was baked, since that is the one a game asks for. */
#pragma once

#include "base/memory.h"

/* In order of priority for a name. */
typedef enum clip_kind { CLIP_ADDED, CLIP_BAKED, CLIP_KEPT } clip_kind;

typedef struct named_clip {
    const char *name;
    clip_kind kind;
} named_clip;

/* Gives each clip that loses its name a new one from `memory`, and logs it. False if no memory. */
bool clip_names_make_unique(named_clip *clips, uint32_t count, arena *memory);
