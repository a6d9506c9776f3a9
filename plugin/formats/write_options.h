/* What a bake's recipe asks of the file that is written, in any format. */
#pragma once

#include <stdbool.h>

typedef struct write_options {
    bool animation_only; /* the skeleton and the baked clips, with no mesh and no other clip */
    bool keep_springs;   /* a VRM keeps the springs of the baked bones */
} write_options;
