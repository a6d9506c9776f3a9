#include "formats/fbx/match.h"

#include "model/helper_bones.h"
#include "model/transform.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Loose, since a clip's file may rest in any of its frames; other axes are a quarter turn off. */
#define SAME_DIRECTION 0.9F
#define NO_OFFSET 1e-3F /* of the rig's size */
#define SAME_SCALE 1.5F

typedef struct named_model {
    const char *name;
    int32_t model;
    bool taken;
} named_model;

/* Exporters differ in namespaces, in case and in the punctuation that they allow. */
static const char *plain_name(arena *memory, const char *name)
{
    const char *colon = strrchr(name, ':');
    char *plain = arena_string(memory, colon ? colon + 1 : name);
    for (char *letter = plain; letter && *letter; letter++) {
        *letter = (char)(strchr(". -", *letter) ? '_' : tolower((unsigned char)*letter));
    }
    return plain ? plain : "";
}

static int compare_names(const void *first, const void *second)
{
    const named_model *a = first;
    const named_model *b = second;
    const int order = strcmp(a->name, b->name);
    return order ? order : a->model - b->model;
}

static uint32_t first_with_name(const named_model *sorted, uint32_t count, const char *name)
{
    uint32_t low = 0;
    while (low < count) {
        const uint32_t middle = low + (count - low) / 2;
        if (strcmp(sorted[middle].name, name) < 0) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

static int32_t parent_model(const fln_rig *rig, const int32_t *models, int32_t bone)
{
    const int32_t parent = bone_parent_past_helper(rig, bone);
    return parent == FLN_NONE ? FLN_NONE : models[parent];
}

/* Of the free models with this name: the first that has this parent, else the first. */
static int32_t claim_model(const fbx_scene *scene, named_model *sorted, const char *name,
                           int32_t parent)
{
    named_model *chosen = NULL;
    for (uint32_t i = first_with_name(sorted, scene->model_count, name);
         i < scene->model_count && strcmp(sorted[i].name, name) == 0; i++) {
        const bool in_place = scene->models[sorted[i].model].parent == parent;
        if (!sorted[i].taken && (!chosen || in_place)) {
            chosen = &sorted[i];
            if (in_place) {
                break;
            }
        }
    }
    if (!chosen) {
        return FLN_NONE;
    }
    chosen->taken = true;
    return chosen->model;
}

static const int32_t *match_names(arena *memory, const fbx_scene *scene, const fln_rig *rig)
{
    named_model *sorted = ARENA_NEW(memory, named_model, scene->model_count);
    int32_t *models = ARENA_NEW(memory, int32_t, rig->bone_count);
    if (!sorted || !models) {
        return NULL;
    }
    for (uint32_t i = 0; i < scene->model_count; i++) {
        sorted[i] = (named_model){plain_name(memory, scene->models[i].object->name), (int32_t)i};
    }
    qsort(sorted, scene->model_count, sizeof *sorted, compare_names);
    for (int32_t bone = 0; bone < (int32_t)rig->bone_count; bone++) {
        models[bone] = claim_model(scene, sorted, plain_name(memory, rig->names[bone]),
                                   parent_model(rig, models, bone));
    }
    return models;
}

static float scale_in_rig(const fln_rig *rig, int32_t bone)
{
    return bone == FLN_NONE ? 1 : glm_vec3_norm(rig->rest_matrices[bone].columns[0]);
}

static float scale_in_scene(const fbx_scene *scene, int32_t index)
{
    double scale = 1;
    for (bool undone = false; index != FLN_NONE; index = scene->models[index].parent) {
        const fbx_model *model = &scene->models[index];
        scale *= undone ? 1 : fabs(model->rest.values[FBX_SCALING][0]);
        undone = model->inheritance == FBX_INHERIT_NO_PARENT_SCALE;
    }
    return (float)scale;
}

/* A bone that the scene lacks would join it at the scale of its nearest ancestor there. A ratio
 * near 1 comes from a file that rests in a squashed frame, and not from its units. */
static float length_scale(const fbx_scene *scene, const fln_rig *rig, const fbx_match *match,
                          int32_t bone)
{
    const int32_t parent = bone_parent_past_helper(rig, bone);
    if (parent == FLN_NONE || match->models[parent] == FLN_NONE) {
        return parent == FLN_NONE ? 1 : match->length_scales[parent];
    }
    const float ratio = scale_in_rig(rig, parent) / scale_in_scene(scene, match->models[parent]);
    return isnormal(ratio) && (ratio > SAME_SCALE || ratio < 1 / SAME_SCALE) ? ratio : 1;
}

bool fbx_match_bones(arena *memory, const fbx_scene *scene, const fln_rig *rig,
                     const int32_t *bone_nodes, fbx_match *match, fln_error *error)
{
    match->models = bone_nodes ? bone_nodes : match_names(memory, scene, rig);
    match->length_scales = ARENA_NEW(memory, float, rig->bone_count);
    if (memory->failed) {
        return fail_memory(error);
    }
    for (int32_t bone = 0; bone < (int32_t)rig->bone_count; bone++) {
        match->length_scales[bone] = bone_nodes ? 1 : length_scale(scene, rig, match, bone);
    }
    return true;
}

int32_t fbx_match_helper(const fbx_match *match, const fln_rig *rig, int32_t bone)
{
    const int32_t helper = bone_helper(rig, bone);
    return helper != FLN_NONE && match->models[helper] == FLN_NONE ? helper : FLN_NONE;
}

/* Where a bone lies in its parent's space shows whether the parent has the same axes in both. */
static bool lies_alike(const fbx_scene *scene, const fln_rig *rig, const fbx_match *match,
                       int32_t bone)
{
    const int32_t helper = bone_helper(rig, bone);
    const int32_t parent = bone_parent_past_helper(rig, bone);
    if (match->models[bone] == FLN_NONE || parent == FLN_NONE) {
        return true;
    }
    const fbx_model *model = &scene->models[match->models[bone]];
    fln_transform ours = rig->rest[helper == FLN_NONE ? bone : helper];
    fln_transform theirs = fbx_model_transform(model, &model->rest);
    const float length = glm_vec3_norm(ours.translation);
    return length * scale_in_rig(rig, parent) < NO_OFFSET * rig->size ||
           glm_vec3_dot(ours.translation, theirs.translation) >=
               SAME_DIRECTION * length * glm_vec3_norm(theirs.translation);
}

static bool refuse(const fln_rig *rig, int32_t bone, const char *problem, fln_error *error)
{
    return fail(error, FLN_ERROR_UNSUPPORTED,
                "the character's bone \"%s\" has %s in this file, so its motion cannot "
                "go there; export the clip from the character's own skeleton, or write "
                "a .glb",
                rig->names[bone], problem);
}

bool fbx_match_check_axes(const fbx_scene *scene, const fln_rig *rig, const fbx_match *match,
                          int32_t bone, fln_error *error)
{
    bool has_children = false;
    bool same_axes = true;
    for (int32_t child = rig->first_children[bone]; child != FLN_NONE;
         child = rig->next_siblings[child]) {
        has_children |= match->models[child] != FLN_NONE;
        same_axes &= lies_alike(scene, rig, match, child);
    }
    /* A bone with no child is judged by its parent's axes. */
    return (has_children ? same_axes : lies_alike(scene, rig, match, bone)) ||
           refuse(rig, bone, "other axes", error);
}

bool fbx_match_check(const fbx_scene *scene, const fln_rig *rig, const fbx_match *match,
                     int32_t bone, fln_error *error)
{
    const int32_t model = match->models[bone];
    if (model == FLN_NONE) {
        return refuse(rig, bone, "no place", error);
    }
    if (scene->models[model].parent != parent_model(rig, match->models, bone)) {
        return refuse(rig, bone, "another parent", error);
    }
    return lies_alike(scene, rig, match, bone)
               ? fbx_match_check_axes(scene, rig, match, bone, error)
               : refuse(rig, bone, "other axes", error);
}
