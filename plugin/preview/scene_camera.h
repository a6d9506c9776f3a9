/* Looks through a camera in the character's file, or in a file of its own. */
#pragma once

#include "preview/character.h"
#include "recipe/recipe.h"

#include <flounce/render.h>

/* A track that moves the camera, from another clip than the character's. */
typedef struct camera_track {
    const fln_track *track;
    double start; /* of its clip, on the file's timeline */
} camera_track;

typedef struct scene_camera {
    const fln_asset *asset; /* NULL: the recipe names no camera */
    const file_camera *camera;
    double start; /* where the preview's time 0 lies on the timeline of `asset` */
    double end;   /* of `tracks` and `zoom`, in the preview's time; 0 if there are none */
    uint32_t track_count;
    camera_track *tracks;
    curve zoom; /* the slope over the timeline; it has no points if it is constant */
    fln_transform *pose;
    matrix *bones;
} scene_camera;

/* `owner` keeps the memory and the file. `whole` is the clip that the character plays a section of,
 * or NULL. */
bool scene_camera_open(object *owner, const preview_character *character, const fln_clip *whole,
                       const fln_recipe *recipe, scene_camera *found, fln_error *error);

/* Its target is as far ahead as `focus` is away. */
fln_camera scene_camera_at(const scene_camera *found, const preview_character *character,
                           double time, const float focus[3], float aspect);
