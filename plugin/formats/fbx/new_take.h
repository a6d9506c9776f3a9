/* Adds a clip to an FBX scene as a take of its own. */
#pragma once

#include "formats/fbx/edit.h"
#include "formats/fbx/match.h"
#include "model/clip.h"

typedef struct fbx_new_take {
    const char *name;
    const fln_clip *clip; /* of the rig that the match is for */
    double fps;
    bool between_frames; /* see fbx_tracks */
    bool keys_morphs;
    const bool *moved_slots; /* by track_slot: what any clip that goes into the file moves */
} fbx_new_take;

/* `id` gets the id of the take's object. */
bool fbx_add_take(fbx_editor *editor, const fbx_match *match, const fbx_new_take *added,
                  int64_t *id, fln_error *error);
