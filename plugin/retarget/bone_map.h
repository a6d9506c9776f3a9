/* Maps bones to parts of a body: automatically, and then as the user's bone map overrides. The
 * map's JSON is described in docs/retargeting.md. */
#pragma once

#include "anatomy/humanoid.h"
#include "base/json.h"

#include <flounce/setup.h>

typedef struct body_map {
    humanoid parts;       /* of a creature, only the hips: the bone that carries its body */
    int32_t root;         /* the bone that carries its travel, or FLN_NONE */
    const char *evidence; /* such as "its bone names"; NULL if it is no humanoid */
    bool is_edited;       /* the bone map changed a part */
} body_map;

/* Start one as SCRATCH_BONE_MAP(name). Without a file, it overrides nothing. */
typedef struct bone_map {
    json_t *root;
    const char *name;
} bone_map;

void bone_map_close(bone_map *map);
#define SCRATCH_BONE_MAP(name) __attribute__((cleanup(bone_map_close))) bone_map name = {0}

bool bone_map_read(const fln_context *context, const fln_retarget_desc *desc, bone_map *map,
                   fln_error *error);

typedef enum map_side { MAP_CHARACTER, MAP_CLIP } map_side;

bool body_map_find(const rig_survey *survey, const bone_map *map, map_side side, body_map *body,
                   fln_error *error);

/* What the map says of one of the character's bones. With neither, it stays at rest. */
typedef struct given_bone {
    int32_t bone;
    int32_t source;  /* the clip's bone that it takes its motion from, or FLN_NONE */
    int32_t carrier; /* the character's bone that it follows, or FLN_NONE */
} given_bone;

/* Appends given_bone items to `given`. */
bool bone_map_list_given(const bone_map *map, const fln_rig *character, const fln_rig *clip,
                         buffer *given, fln_error *error);

/* One side of a bone map; NULL if memory runs out. */
json_t *body_map_to_json(const fln_rig *rig, const body_map *body, arena *memory);
