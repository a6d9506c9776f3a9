/* The open model, with its clips. Jobs may read it, but only the editor's thread draws. */
#pragma once

#include "cli/clip_sources.h"
#include "viewer/state/host.h"
#include "viewer/state/values.h"

typedef struct character {
    const host *host;
    char *path; /* NULL where effects are shown alone; then there is no asset and no bone */
    fln_asset *asset;
    const fln_rig *rig;
    fln_rig_desc bones;
    clip_list clips;
    fln_renderer *renderer;
    fln_preview *plain_preview; /* with no clip and no recipe, for until a bake is ready */
    char **search_keys;         /* one for each bone */
    vec3s low;                  /* the corners of the box around it at rest */
    vec3s high;
    float size;       /* that box's longest side */
    file_guard files; /* those of the model and of its clips */
} character;

/* Loads the session's operand, if it has one, with the clips that its options ask for. */
character *character_load(const host *plugin, session *run);
character *character_none(const host *plugin);
void character_free(character *model);

/* FLN_NONE stands for the rest pose, whose clip is NULL and whose description is zero. */
const fln_clip *character_clip(const character *model, int32_t clip);
fln_clip_desc character_describe_clip(const character *model, int32_t clip);

/* FLN_NONE for NULL or an unknown name. */
int32_t character_find_bone(const character *model, const char *name);
/* What a recipe calls the bone: its name, or where that is ambiguous its path. To be freed. */
char *character_bone_reference(const character *model, int32_t bone);
bool character_is_below(const character *model, int32_t bone, int32_t ancestor);

/* The box around the meshes, or else the bones, at `time` in a clip. */
void character_bounds(const character *model, int32_t clip, double time, vec3s *low, vec3s *high);
/* Writes each bone's component-space matrix at `time` in a clip. */
void character_matrices(const character *model, int32_t clip, double time, mat4s *matrices);

/* Text as it is searched: case, full and half width, and the two kinds of kana are all one. */
char *search_key(const char *text);

/* Opens a guard that protects the character's own files. `path`, which may be NULL, is one that the
 * file chooser has asked about; side files have not been. */
void character_guard_output(const character *model, const char *path, file_guard *guard);
