/* Turns a simulated bone's tracks into the keys of its model's Euler and translation curves. */
#pragma once

#include "formats/fbx/edit.h"
#include "formats/fbx/match.h"
#include "formats/fbx_write.h"

/* With no keys, the model's own curves can stay. */
typedef struct fbx_keys {
    uint32_t count;
    fbx_vector_key *keys;
} fbx_keys;

/* Fills the entries of FBX_TRANSLATION and FBX_ROTATION, in the take's memory. */
bool fbx_keys_make(const fbx_take *take, const fbx_baked_clip *clip, const fbx_match *match,
                   int32_t bone, fbx_keys keys[2], fln_error *error);
