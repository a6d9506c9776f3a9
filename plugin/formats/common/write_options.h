/* What a bake's recipe asks of the file that is written, in any format. */
#pragma once

#include "recipe/bake_keys.h"

typedef struct write_options {
    bool animation_only; /* the skeleton and the baked clips, with no mesh and no other clip */
    bool keep_springs;   /* a VRM keeps the springs of the baked bones */
    uint32_t into;       /* an INTO_ value: which file an FBX output patches */
} write_options;
